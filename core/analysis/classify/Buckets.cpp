#include "classify/Buckets.h"

#include <algorithm>

namespace countersign::classify {
namespace {

using sql::Node;

/// DEFAULT counts, since the column's default is false and only the platform can alter it.
bool isPlainlyPrivate(Node value)
{
    return value.is("SetToDefault") || (value.is("A_Const") && !value.flag() && value.text().empty());
}

/// `(row).*` stands for any number of values, so those after it are not in the places that they seem to have.
bool spreadsRow(Node values)
{
    bool found = false;
    sql::walk(values, [&](Node node) {
        found = found || node.is("A_Star");
        return !found;
    });
    return found;
}

class BucketReader {
public:
    explicit BucketReader(const profile::ObjectStore& store)
        : m_store(store)
    {
    }

    OpenedBuckets read(Node tree)
    {
        bool isSpelledOut = false;
        sql::walk(tree, [&](Node node) {
            if (node["relation"]["relname"].text() == m_store.buckets) {
                isSpelledOut = true;
                readStatement(node);
            }
            return true;
        });
        m_opened.hasOthers = m_opened.hasOthers || !isSpelledOut;
        return std::move(m_opened);
    }

private:
    void readStatement(Node statement)
    {
        if (statement.is("InsertStmt")) {
            readInsert(statement);
        } else if (statement.is("UpdateStmt")) {
            if (opens(statement["targetList"])) {
                noteMatches(statement);
            }
        } else if (statement.is("CopyStmt")) {
            const auto columns = statement["attlist"].names();
            noteOthersIf(statement["is_from"].flag() &&
                         (columns.empty() || std::ranges::count(columns, m_store.publicColumn) > 0));
        }
        for (const Node clause : statement["mergeWhenClauses"]) {
            const bool takesAllColumns = clause["values"] && !clause["targetList"];
            noteOthersIf(takesAllColumns || opens(clause["targetList"]));
        }
    }

    void readInsert(Node statement)
    {
        const Node rows = statement["selectStmt"]["valuesLists"];
        const Node columns = statement["cols"];
        const auto flag = placeOf(columns, m_store.publicColumn);
        const auto key = placeOf(columns, m_store.bucketNameColumns.front());
        // What EXCLUDED holds is judged with the rows.
        noteOthersIf(!rows && (flag || !columns));
        const Node conflict = statement["onConflictClause"];
        const bool opensOnConflict = opens(conflict["targetList"], true);
        noteOthersIf(opensOnConflict && !rows);
        // A conflict on anything but the key is with a bucket that the row does not name.
        const bool mayOpenAnother = opens(conflict["targetList"]) &&
                                    !placeOf(conflict["infer"]["indexElems"], m_store.bucketNameColumns.front());
        for (const Node row : rows) {
            const bool isSpread = spreadsRow(row);
            if (!columns || opensOnConflict || (flag && (isSpread || !isPlainlyPrivate(row.at(*flag))))) {
                noteName(key && !isSpread && !mayOpenAnother ? row.at(*key) : Node());
            }
        }
    }

    /// Whether a list of assignments may set the flag. The columns of a MERGE's INSERT have no value, and so count.
    [[nodiscard]] bool opens(Node assignments, bool hasJudgedExcluded = false) const
    {
        for (const Node assignment : assignments) {
            const Node value = assignment["val"];
            const bool isExcluded =
                value.is("ColumnRef") &&
                value["fields"].names() == std::vector<std::string_view>{"excluded", m_store.publicColumn};
            if (assignment["name"].text() == m_store.publicColumn && !isPlainlyPrivate(value) &&
                !(isExcluded && hasJudgedExcluded)) {
                return true;
            }
        }
        return false;
    }

    /// Understands `WHERE id = '…'` and `WHERE id IN (…)`.
    void noteMatches(Node update)
    {
        const Node condition = update["whereClause"];
        const auto column = condition["lexpr"]["fields"].names();
        const std::string_view kind = condition["kind"].text();
        const bool isByKey = !update["fromClause"] && (kind == "AEXPR_OP" || kind == "AEXPR_IN") &&
                             condition["name"].names() == std::vector<std::string_view>{"="} && !column.empty() &&
                             column.back() == m_store.bucketNameColumns.front();
        if (!isByKey || !condition["rexpr"].isList()) {
            noteName(isByKey ? condition["rexpr"] : Node());
            return;
        }
        for (const Node value : condition["rexpr"]) {
            noteName(value);
        }
    }

    static std::optional<std::size_t> placeOf(Node columns, std::string_view name)
    {
        for (std::size_t place = 0; place < columns.size(); ++place) {
            if (columns.at(place)["name"].text() == name) {
                return place;
            }
        }
        return std::nullopt;
    }

    void noteName(Node value)
    {
        if (value.is("A_Const") && !value.text().empty()) {
            m_opened.names.emplace(value.text());
        } else {
            m_opened.hasOthers = true;
        }
    }

    void noteOthersIf(bool mayOpen) { m_opened.hasOthers = m_opened.hasOthers || mayOpen; }

    const profile::ObjectStore& m_store;
    OpenedBuckets m_opened;
};

} // namespace

OpenedBuckets bucketsOpenedBy(Node tree, const profile::ObjectStore& store)
{
    return BucketReader(store).read(tree);
}

} // namespace countersign::classify
