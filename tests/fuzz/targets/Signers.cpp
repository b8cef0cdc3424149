#include "model/Timestamp.h"
#include "os/Files.h"
#include "signing/Approvers.h"
#include "targets/Property.h"
#include "targets/Target.h"

#include <cstdlib>

namespace countersign::fuzz {
namespace {

void checkApprover(const signing::Approver& approver, std::string_view line)
{
    const std::string key = approver.key.toOpenSsh();
    require(line.find(key.substr(key.find(' ') + 1)) != std::string_view::npos &&
                line.find(approver.name) != std::string_view::npos,
            "a name and its key stand on one line, as they are shown");
    require(!line.starts_with('#'), "a comment enrols nobody");
    require(signing::parseAllowedSigners(signing::allowedSignersLine(approver.name, approver.key)) ==
                signing::Approvers{{approver.name, approver.key}},
            "an approver survives the round trip");
    for (const auto& time : {approver.validAfter, approver.validBefore}) {
        require(!time || model::parseTime(model::formatTime(*time)) == time,
                "the console can be told a key's validity");
    }
}

void checkLines(std::string_view text, const signing::Approvers& approvers)
{
    signing::Approvers lineByLine;
    for (text = os::withoutByteOrderMark(text); !text.empty();) {
        const auto line = takeUpTo(text, '\n');
        // Only the first line may start with a byte-order mark.
        for (const signing::Approver& approver : signing::parseAllowedSigners('\n' + std::string(line))) {
            checkApprover(approver, line);
            lineByLine.push_back(approver);
        }
    }
    require(lineByLine == approvers, "no line changes the meaning of another");
}

} // namespace

/// The input is an allowed_signers file.
bool checkSigners(std::string_view input)
{
    // A time without a Z is local, which in UTC would make no difference.
    ::setenv("TZ", input.size() % 2 == 0 ? "WEST+11" : "EAST-13", 1);

    signing::Approvers approvers;
    try {
        approvers = signing::parseAllowedSigners(input);
    } catch (const signing::Error& error) {
        require(std::string_view(error.what()).starts_with("line "), "an error names its line");
        return false;
    }
    checkLines(input, approvers);
    for (const signing::Approver& approver : approvers) {
        require(std::ranges::find(approvers, approver.key, &signing::Approver::key)->name == approver.name,
                "a key belongs to one person");
    }
    return !approvers.empty();
}

} // namespace countersign::fuzz
