#pragma once

#include "model/History.h"

/// The words of the full-text index. A filter is a word there too, a tag, so that one lookup answers any search.
namespace countersign::ledger {

enum class Facet { Line, Kind, Target, Agent, Approver, Class, Verdict, State };

/// The index's tokenizer takes it for a letter.
inline constexpr char tagMark = '~';

std::string_view facetName(Facet facet);

/// A word that no text can produce, with a space before it. All lines have the empty tag of Facet::Line.
std::string tagOf(Facet facet, std::string_view value);

/// Gathers one entry's words.
class Words {
public:
    /// Text beyond an entry's first megabyte is left out.
    void add(std::string_view text);
    void add(const std::vector<model::Statement>& statements);
    void add(const model::Access& access);
    void tag(Facet facet, std::string_view value) { m_words += tagOf(facet, value); }

    [[nodiscard]] const std::string& text() const { return m_words; }

private:
    std::string m_words;
    std::size_t m_room = 1UL << 20U;
};

} // namespace countersign::ledger
