#include "access/rules/RulesFile.h"

#include "access/rules/Document.h"
#include "os/Files.h"
#include "signing/Digest.h"

#include <fmt/core.h>

#include <system_error>

namespace countersign::access {

std::variant<Rules, Mistake> parseRules(std::string_view text)
{
    try {
        return document::read(document::parse(text));
    } catch (const document::MistakeError& error) {
        return error.mistake();
    }
}

std::string RulesFile::describe(const Mistake& found) const
{
    return found.line == 0 ? fmt::format("{}: {}", name, found.cause)
                           : fmt::format("{}, line {}: {}", name, found.line, found.cause);
}

RulesFile readRulesFile(const std::filesystem::path& path)
{
    RulesFile file;
    file.name = (path.has_filename() ? path.filename() : path).string();
    try {
        file.text = os::readFile(path);
    } catch (const std::system_error& error) {
        file.mistake = Mistake{0, "it cannot be read: " + error.code().message()};
        return file;
    }
    file.sha256 = signing::sha256Hex(file.text);
    auto parsed = parseRules(file.text);
    if (auto* rules = std::get_if<Rules>(&parsed)) {
        file.rules = std::move(*rules);
    } else {
        file.mistake = std::get<Mistake>(std::move(parsed));
    }
    return file;
}

} // namespace countersign::access
