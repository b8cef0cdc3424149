#include "operate/Audit.h"

#include "operate/Inspect.h"
#include "os/Files.h"
#include "report/Visible.h"
#include "report/Wording.h"

#include <fmt/core.h>

#include <ostream>

#include <unistd.h>

namespace countersign::operate {
namespace {

using ExportedFiles = std::vector<std::pair<std::filesystem::path, std::string_view>>;

ExportedFiles filesOf(const model::RequestRecord& record, const std::filesystem::path& folder)
{
    ExportedFiles files{{folder / "request.json", documentOf(record)}};
    for (std::size_t index = 0; index < record.receipts.size(); ++index) {
        const std::string name = index == 0 ? "decision.json" : fmt::format("decision-{}.json", index + 1);
        files.emplace_back(folder / name, record.receipts[index].receipt.decision);
        files.emplace_back(folder / (name + ".sig"), record.receipts[index].receipt.signature);
    }
    return files;
}

std::string shellWord(std::string_view text)
{
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789@+/._-";
    if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos) {
        return std::string(text);
    }
    std::string word = "'";
    for (const char character : report::visible(text)) {
        word += character == '\'' ? std::string(R"('\'')") : std::string(1, character);
    }
    return word + '\'';
}

} // namespace

void exportReceipts(control::Client& gate, const model::RequestId& id, const std::filesystem::path& folder,
                    std::ostream& out)
{
    const model::RequestRecord record = fetchRecord(gate, id);
    if (record.receipts.empty()) {
        throw Error("request " + id + " has no receipt, because nobody has decided it");
    }
    const ExportedFiles files = filesOf(record, folder);
    for (const auto& [file, content] : files) {
        if (std::filesystem::exists(file) && os::readFile(file) != content) {
            throw Error(file.string() + " exists and holds something else; choose another folder");
        }
    }
    std::filesystem::create_directories(folder);
    for (const auto& [file, content] : files) {
        os::writeFile(file, content);
        out << "Wrote " << report::visible(file.string()) << '\n';
    }
    out << fmt::format("To check the signature:\n  ssh-keygen -Y verify -n countersign -f {} -I {} -s {} < {}\n",
                       shellWord(gate.hello().approversFile), shellWord(record.receipts.front().approver),
                       shellWord(files[2].first.string()), shellWord(files[1].first.string()));
}

void exportLedger(const control::ExportSource& source, model::ExportFormat format,
                  const std::optional<std::filesystem::path>& file, std::ostream& out)
{
    if (!file) {
        control::streamExport(source, format, [&out](std::string_view text) {
            if (!(out << text << std::flush)) {
                throw Error("the export could not be written to its end");
            }
        });
        return;
    }
    if (std::filesystem::exists(*file)) {
        throw Error(file->string() + " exists; choose another name");
    }
    const std::int64_t entries = control::writeExport(source, format, *file);
    out << fmt::format("Wrote {} {} to {}\n", report::number(entries), entries == 1 ? "entry" : "entries",
                       report::visible(file->string()));
}

void requireReadableLedger(const std::filesystem::path& file)
{
    if (::access(file.c_str(), R_OK) != 0 && errno == EACCES) {
        throw Error("your user may not read " + file.string() + "; use sudo, or leave out --ledger to ask the gate");
    }
}

} // namespace countersign::operate
