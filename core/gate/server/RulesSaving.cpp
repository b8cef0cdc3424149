#include "server/RulesSaving.h"

#include "os/Files.h"

#include <fmt/core.h>

namespace countersign::server {

std::variant<access::RulesFile, signing::Refusal> saveRules(const std::filesystem::path& file,
                                                            const model::SaveRules& deed)
{
    using signing::RefusalCause;
    try {
        const bool exists = std::filesystem::exists(file);
        const auto present = access::readRulesFile(file);
        if (present.sha256 != deed.rulesSha256) {
            return signing::Refusal{RefusalCause::Stale,
                                    fmt::format("{} has changed since the review, so nothing was saved. Add the rules "
                                                "to the file yourself, or have the change reviewed again.",
                                                present.name)};
        }
        if (exists && present.mistake) {
            return signing::Refusal{RefusalCause::Inapplicable,
                                    "Nothing was saved. First mend " + present.describe(*present.mistake)};
        }
        const auto added = access::withRulesAdded(present.text, deed.text);
        if (const auto* mistake = std::get_if<access::Mistake>(&added)) {
            return signing::Refusal{RefusalCause::Inapplicable,
                                    fmt::format("Nothing was saved, since the rules have a mistake on line {}: {}",
                                                mistake->line, mistake->cause)};
        }
        os::writeFile(file, std::get<std::string>(added),
                      exists ? std::filesystem::status(file).permissions() : os::privateFile);
        return access::readRulesFile(file);
    } catch (const std::exception& error) {
        return signing::Refusal{RefusalCause::Inapplicable, fmt::format("Nothing was saved: {}", error.what())};
    }
}

} // namespace countersign::server
