#pragma once

#include "classify/Classifier.h"
#include "session/shortcut/Pattern.h"

#include <unordered_map>

namespace countersign::session {

/// A SELECT that is a read in every session with no objects of its own, and that changes nothing in that session.
struct KnownRead {
    /// What it is counted under.
    std::string shape;
};

/// The verdicts on the patterns of statement that a target's agents repeat, under one catalog and one configuration.
///
/// A pattern counts as a read only if it is one with parameters in the place of its constants, which the classifier
/// must allow to take any value. So no constant that could change a verdict is ever left out: a statement that has one
/// is known by its whole text instead. Only one thread may use it.
class KnownReads {
public:
    /// What it takes to judge a pattern, asked for only then.
    struct Grounds {
        classify::Context context;
        std::function<std::string(std::string_view sql)> shapeOf;
    };

    /// Null unless the statement is such a read, and for the first of its pattern, which may well be the only one.
    /// `sql` is UTF-8. The result expires with the next `clear`, which this may call itself.
    std::weak_ptr<const KnownRead> find(std::string_view sql, std::span<const postgres::Oid> parameterTypes,
                                        const std::function<Grounds()>& grounds);
    void clear();

private:
    enum class Verdict { Pending, Read, NeedsConstants, Other };

    struct Entry {
        Verdict verdict = Verdict::Pending;
        std::shared_ptr<const KnownRead> read;
    };

    const Entry& entryFor(std::string_view sql, std::span<const postgres::Oid> parameterTypes,
                          const std::function<Grounds()>& grounds);

    std::unordered_map<std::string, Entry> m_entries;
    std::size_t m_bytes = 0;
    /// That of the statement at hand. It is kept for its buffers.
    Pattern m_pattern;
};

} // namespace countersign::session
