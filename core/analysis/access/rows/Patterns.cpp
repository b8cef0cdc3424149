#include "access/rows/Patterns.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>
#include <vector>

namespace countersign::access::rows {
namespace {

constexpr std::string_view smallLetters = "abcdefghijklmnopqrstuvwxyz";
constexpr std::string_view decimalDigits = "0123456789";
constexpr std::size_t longestSample = 2000;

std::string translateWildcards(std::string_view text, bool keepsOperators)
{
    std::string pattern;
    bool isEscaped = false;
    for (const char c : text) {
        const bool isLiteral = std::exchange(isEscaped, false);
        if (!isLiteral && c == '\\') {
            isEscaped = true;
        } else if (!isLiteral && (c == '%' || c == '_')) {
            pattern += c == '%' ? ".*" : ".";
        } else {
            const bool isOperator = keepsOperators && !isLiteral && c != '.';
            pattern += !isOperator && std::ispunct(static_cast<unsigned char>(c)) != 0 ? "\\" : "";
            pattern += c;
        }
    }
    return pattern;
}

std::string_view membersOfNamedClass(std::string_view name)
{
    if (name == "digit" || name == "xdigit" || name == "d") {
        return decimalDigits;
    }
    if (name == "space" || name == "blank" || name == "s") {
        return " ";
    }
    if (name == "punct" || name == "W") {
        return "-";
    }
    return name == "upper" ? "ABCDEFGHIJKLMNOPQRSTUVWXYZ" : smallLetters;
}

class Sampler {
public:
    Sampler(std::string_view pattern, Seed seed)
        : m_rest(pattern)
        , m_seed(seed)
    {
    }

    std::string sample()
    {
        std::vector<Group> open(1);
        while (!m_rest.empty()) {
            if (take("(")) {
                open.push_back(openGroup());
            } else if (take("|")) {
                open.back().branches.emplace_back();
            } else if (open.size() > 1 && take(")")) {
                const std::string text = close(open.back());
                open.pop_back();
                open.back().branches.back() += repeat({text});
            } else {
                open.back().branches.back() += repeat(atom());
            }
        }
        return close(open.front());
    }

private:
    using Choices = std::vector<std::string>;

    struct Group {
        Choices branches{std::string()};
        bool isSilent = false;
    };

    std::size_t draw(std::size_t bound) { return (m_seed = mix(m_seed, bound)) % bound; }

    bool take(std::string_view text)
    {
        const bool isNext = m_rest.starts_with(text);
        m_rest.remove_prefix(isNext ? text.size() : 0);
        return isNext;
    }

    std::string_view takeCharacter()
    {
        std::size_t size = std::min<std::size_t>(1, m_rest.size());
        while (size < m_rest.size() && (static_cast<unsigned char>(m_rest[size]) & 0xc0U) == 0x80U) {
            ++size;
        }
        return std::exchange(m_rest, m_rest.substr(size)).substr(0, size);
    }

    std::size_t takeNumber(std::size_t otherwise)
    {
        const char* const end = std::from_chars(m_rest.data(), m_rest.data() + m_rest.size(), otherwise).ptr;
        m_rest.remove_prefix(static_cast<std::size_t>(end - m_rest.data()));
        return otherwise;
    }

    Group openGroup() { return {.isSilent = !take("?:") && take("?")}; }
    std::string close(const Group& group) { return group.isSilent ? "" : group.branches[draw(group.branches.size())]; }

    static Choices each(std::string_view characters)
    {
        Choices choices;
        for (const char c : characters) {
            choices.emplace_back(1, c);
        }
        return choices;
    }

    Choices atom()
    {
        if (take("^") || take("$")) {
            return {""};
        }
        if (take(".")) {
            return each(smallLetters);
        }
        return take("[") ? bracket() : character();
    }

    Choices character()
    {
        const bool isEscaped = take("\\");
        const std::string_view text = takeCharacter();
        if (isEscaped && std::string_view("dDsSwW").find(text) != std::string_view::npos) {
            return each(membersOfNamedClass(text));
        }
        const bool isAnchor = isEscaped && std::string_view("AZmMyY").find(text) != std::string_view::npos;
        return {std::string(isAnchor ? "" : text)};
    }

    Choices bracket()
    {
        const bool isNegated = take("^");
        Choices members;
        while (!m_rest.empty() && (members.empty() || !take("]"))) {
            const Choices more = bracketItem();
            members.insert(members.end(), more.begin(), more.end());
        }
        if (isNegated) {
            Choices others = each(std::string(smallLetters) + std::string(decimalDigits) + "XYZ-");
            std::erase_if(others, [&](const auto& c) { return std::ranges::find(members, c) != members.end(); });
            members = std::move(others);
        }
        return members.empty() ? Choices{""} : members;
    }

    Choices bracketItem()
    {
        if (take("[:")) {
            const std::string_view name = m_rest.substr(0, m_rest.find(":]"));
            m_rest.remove_prefix(name.size());
            take(":]");
            return each(membersOfNamedClass(name));
        }
        Choices members = character();
        if (members.size() == 1 && members[0].size() == 1 && !m_rest.starts_with("-]") && take("-")) {
            const std::string last = character().front();
            for (int c = static_cast<unsigned char>(members[0][0]) + 1;
                 c <= static_cast<unsigned char>(last[0]) && c < 0x7f; ++c) {
                members.emplace_back(1, static_cast<char>(c));
            }
        }
        return members;
    }

    std::size_t repetitions()
    {
        if (take("*") || take("+")) {
            take("?");
            return 2 + draw(4);
        }
        if (take("{")) {
            const std::size_t least = std::min(takeNumber(0), longestSample);
            const std::size_t most = take(",") ? std::clamp(takeNumber(least + 4), least, least + 4) : least;
            take("}");
            take("?");
            return least + draw(most - least + 1);
        }
        return take("?") ? draw(2) : 1;
    }

    std::string repeat(const Choices& choices)
    {
        std::string text;
        for (std::size_t left = repetitions(); left > 0 && text.size() < longestSample; --left) {
            text += choices[draw(choices.size())];
        }
        return text;
    }

    std::string_view m_rest;
    Seed m_seed;
};

} // namespace

std::string patternOfLike(std::string_view like)
{
    return translateWildcards(like, false);
}

std::string patternOfSimilar(std::string_view similar)
{
    return translateWildcards(similar, true);
}

std::string sampleOf(std::string_view pattern, Seed seed)
{
    return Sampler(pattern, seed).sample();
}

} // namespace countersign::access::rows
