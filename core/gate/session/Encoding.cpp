#include "session/Encoding.h"

#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <map>

namespace countersign::session {
namespace {

std::string iconvName(const std::string& name)
{
    static const std::map<std::string, std::string, std::less<>> irregular = {
        {"SQL_ASCII", "UTF8"}, {"KOI8R", "KOI8-R"}, {"KOI8U", "KOI8-U"}, {"EUC_JIS_2004", "EUC-JISX0213"}};
    if (const auto found = irregular.find(name); found != irregular.end()) {
        return found->second;
    }
    auto regular = name.starts_with("WIN") ? "CP" + name.substr(3) : name;
    std::ranges::replace(regular, '_', '-');
    return regular;
}

std::optional<std::string> transcode(std::string_view text, const std::string& from, const std::string& to)
{
    if (isAscii(text)) {
        return std::string(text);
    }
    auto* const converter = iconv_open(to.c_str(), from.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        return std::nullopt;
    }
    constexpr std::size_t greatestGrowth = 3;
    std::string result(from == to ? text.size() : text.size() * greatestGrowth, '\0');
    auto* input = const_cast<char*>(text.data());
    auto* output = result.data();
    std::size_t inputLeft = text.size();
    std::size_t outputLeft = result.size();
    const bool isExact = iconv(converter, &input, &inputLeft, &output, &outputLeft) == 0 &&
                         iconv(converter, nullptr, nullptr, &output, &outputLeft) == 0;
    iconv_close(converter);
    result.resize(result.size() - outputLeft);
    return isExact ? std::optional(std::move(result)) : std::nullopt;
}

} // namespace

bool isAscii(std::string_view text)
{
    return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

Encoding::Encoding(std::string_view name)
    : m_name(name)
{
}

std::optional<std::string> Encoding::toUtf8(std::string_view text) const
{
    return transcode(text, iconvName(m_name), "UTF8");
}

std::string Encoding::fromUtf8(std::string_view text) const
{
    return transcode(text, "UTF8", iconvName(m_name)).value();
}

std::size_t countCharacters(std::string_view utf8)
{
    const auto startsCharacter = [](unsigned char byte) { return (byte & 0xc0U) != 0x80; };
    return static_cast<std::size_t>(std::ranges::count_if(utf8, startsCharacter));
}

} // namespace countersign::session
