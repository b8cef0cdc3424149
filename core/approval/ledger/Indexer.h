#pragma once

#include "ledger/Database.h"
#include "ledger/Event.h"
#include "ledger/SearchTerms.h"

#include <map>
#include <set>

namespace countersign::ledger {

/// Turns entries, given in order, into rows of the search index. The result does not depend on when it is flushed.
class Indexer {
public:
    explicit Indexer(const Database& index);

    void add(Entry entry);
    void flush();

private:
    /// A request's row, which grows with each of its entries.
    struct OpenRequest {
        std::int64_t sequence = 0;
        model::RequestState state = model::RequestState::Reviewing;
        std::string words;

        [[nodiscard]] std::string row() const { return words + tagOf(Facet::State, nameOf(state)); }
    };

    struct Change {
        /// Empty for a new row.
        std::string before;
        std::string after;
    };

    void addLine(const model::EntryDetail& detail);
    void addToRequest(const model::RequestId& id, Entry entry);
    [[nodiscard]] std::optional<OpenRequest> takeOpen(const model::RequestId& id) const;
    [[nodiscard]] Words wordsOfStep(const Entry& entry);
    void tagLine(const model::HistoryLine& line, Words& words);
    void tagName(Facet facet, const std::string& name, Words& words);
    void change(std::int64_t sequence, std::string before, std::string after);

    const Database& m_index;
    /// FTS5 starts a new segment whenever a row comes out of order, so changes wait here to be written in order.
    std::map<std::int64_t, Change> m_changes;
    std::size_t m_waitingBytes = 0;
    std::set<std::pair<Facet, std::string>> m_names;
};

} // namespace countersign::ledger
