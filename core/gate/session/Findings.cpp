#include "session/Findings.h"

#include "model/Names.h"
#include "model/Text.h"

#include <fmt/core.h>

namespace countersign::session {
namespace {

constexpr std::size_t mostFindingsTold = 10;
constexpr std::size_t longestFindingTold = 600;
constexpr std::size_t longestWitnessTold = 2000;

} // namespace

std::string describeFindings(const std::vector<model::Finding>& findings)
{
    std::string text = "The review found:";
    for (std::size_t index = 0; index < findings.size() && index < mostFindingsTold; ++index) {
        const auto& finding = findings[index];
        text += fmt::format("\n{}. {}: {}", index + 1, model::nameOf(finding.kind),
                            model::abbreviate(finding.message, longestFindingTold));
        if (finding.witness) {
            text += '\n' + model::abbreviate(*finding.witness, longestWitnessTold);
        }
    }
    if (findings.size() > mostFindingsTold) {
        text += fmt::format("\nand {} more.", findings.size() - mostFindingsTold);
    }
    return text;
}

} // namespace countersign::session
