#pragma once

#include <algorithm>
#include <string_view>

namespace countersign::sql {

/// A fixed set of words, written as one string with spaces between them. A word that ends in `*` is a prefix.
class Words {
public:
    constexpr explicit Words(std::string_view words)
        : m_words(words)
    {
    }

    [[nodiscard]] constexpr bool contains(std::string_view candidate) const
    {
        for (std::string_view rest = m_words; !rest.empty();) {
            const std::string_view word = rest.substr(0, rest.find(' '));
            if (word.ends_with('*') ? candidate.starts_with(word.substr(0, word.size() - 1)) : candidate == word) {
                return true;
            }
            rest.remove_prefix(std::min(word.size() + 1, rest.size()));
        }
        return false;
    }

private:
    std::string_view m_words;
};

} // namespace countersign::sql
