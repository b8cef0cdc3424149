#include "setup/Tables.h"

#include "setup/ConfigFile.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::setup {
namespace {

std::string_view beforeComment(std::string_view line)
{
    return line.substr(0, line.find('#'));
}

/// Without its comment, spaces and quotes.
std::string skeletonOf(std::string_view line)
{
    std::string skeleton(beforeComment(line));
    std::erase_if(skeleton, [](unsigned char byte) { return std::isspace(byte) != 0 || byte == '"' || byte == '\''; });
    return skeleton;
}

} // namespace

std::string tomlList(const std::vector<std::string>& texts)
{
    std::vector<std::string> quoted(texts.size());
    std::ranges::transform(texts, quoted.begin(), tomlString);
    return fmt::format("[{}]", fmt::join(quoted, ", "));
}

std::string withoutTable(std::string_view text, const std::string& table)
{
    const std::string heading = '[' + table + ']';
    std::string kept;
    std::string trailing;
    bool isInside = false;
    for (const auto line : linesOf(text)) {
        const auto content = trimmed(line);
        if (content.starts_with('[')) {
            kept += std::exchange(trailing, {});
            isInside = skeletonOf(content) == heading;
            if (isInside && kept.ends_with("\n\n")) {
                kept.pop_back();
            }
        }
        if (!isInside) {
            kept += line;
        } else if (content.empty() || content.starts_with('#')) {
            trailing += line;
        } else {
            trailing.clear();
        }
    }
    return kept + trailing;
}

std::string withList(std::string_view text, const std::string& table, std::string_view key,
                     const std::vector<std::string>& values)
{
    const std::string heading = '[' + table + ']';
    const std::string opening = std::string(key) + "=[";
    std::string edited;
    bool isInTable = false;
    bool isInList = false;
    for (const auto line : linesOf(text)) {
        const std::string skeleton = skeletonOf(line);
        if (skeleton.starts_with('[')) {
            isInTable = skeleton == heading;
        } else if (isInTable && skeleton.starts_with(opening)) {
            isInList = true;
            edited += line.substr(0, line.find('['));
            edited += tomlList(values);
        }
        if (!isInList) {
            edited += line;
        } else if (const auto end = beforeComment(line).find(']'); end != std::string_view::npos) {
            isInList = false;
            edited += line.substr(end + 1);
        }
    }
    return edited;
}

} // namespace countersign::setup
