#include "access/rows/StoreRows.h"

#include "access/rows/Composer.h"
#include "access/rows/People.h"

#include <fmt/format.h>

namespace countersign::access::rows {
namespace {

constexpr std::size_t mostPathWords = 8;
constexpr std::size_t folderHolders = 3;

struct StoredFile {
    std::string path;
    postgres::Value owner;
};

/// What the other tables offer to build paths from.
struct PathParts {
    Names people;
    /// The keys of teams, projects and the like.
    Names groups;
    /// Whole paths, from columns that point at files.
    Names references;
};

void addFirstValues(Names& values, const Table& table, const std::string& column)
{
    for (std::size_t index = 0; index < std::min(table.rows.size(), folderHolders); ++index) {
        if (const auto& value = table.rows[index].at(column); value && !has(values, *value)) {
            values.push_back(*value);
        }
    }
}

PathParts pathPartsIn(const Schema& schema, const PopulationPlan& plan)
{
    PathParts parts;
    for (const auto& [name, table] : schema.tables) {
        if (name.schema == plan.store.store->schema) {
            continue;
        }
        for (const Column& column : table.columns) {
            const bool isMentioned = plan.mentioned.contains(column.name);
            const bool isKey =
                has(table.referredColumns, column.name) || (isMentioned && table.isUnique({column.name}));
            if (has(table.identityColumns, column.name)) {
                addFirstValues(parts.people, table, column.name);
            } else if (isMentioned && column.type.category == Type::Category::Text &&
                       (column.name.ends_with("path") || column.name.ends_with("name"))) {
                addFirstValues(parts.references, table, column.name);
            } else if (isKey && !describesPeople(schema, table)) {
                addFirstValues(parts.groups, table, column.name);
            }
        }
    }
    return parts;
}

std::set<std::string> firstPathWords(const std::set<std::string>& words)
{
    return {words.begin(), std::ranges::next(words.begin(), mostPathWords, words.end())};
}

/// Without the wildcards and separators at its ends.
std::string barePathWord(const std::string& literal)
{
    constexpr std::string_view trimmed = "%/^$.*";
    const std::size_t first = literal.find_first_not_of(trimmed);
    return first == std::string::npos ? "" : literal.substr(first, literal.find_last_not_of(trimmed) + 1 - first);
}

bool survivesCast(const std::string& folder, PathHints::Cast cast)
{
    constexpr std::size_t uuidLength = 36;
    return cast == PathHints::Cast::None ||
           (cast == PathHints::Cast::Uuid ? folder.size() == uuidLength
                                          : folder.find_first_not_of("0123456789") == std::string::npos);
}

/// The files of one bucket.
class Shelf {
public:
    Shelf(const PathParts& parts, const PathHints& hints, const std::string& stem)
        : m_parts(parts)
        , m_cast(hints.cast)
        , m_leaves{stem + ".bin"}
    {
        for (const std::string& word : firstPathWords(hints.words)) {
            if (std::string bare = barePathWord(word); !bare.empty()) {
                m_words.push_back(std::move(bare));
            }
        }
        for (const std::string& ending : firstPathWords(hints.endings)) {
            m_leaves.push_back(stem + '.' + barePathWord(ending));
        }
    }

    std::vector<StoredFile> fill()
    {
        for (std::size_t rank = 0; rank < m_parts.people.size(); ++rank) {
            addPerson(rank);
        }
        for (std::size_t rank = 0; rank < m_parts.groups.size(); ++rank) {
            if (const std::string& group = m_parts.groups[rank]; survivesCast(group, m_cast)) {
                addFolder(group, rank);
                addBeside(group, rank);
                add(group + '/' + person(rank).value_or("nobody"), rank);
            }
        }
        for (const std::string& word : m_words) {
            addFolder(word, 0);
            m_files.push_back({word, person(0)});
        }
        for (const std::string& reference : m_parts.references) {
            m_files.push_back({reference, person(0)});
        }
        m_files.push_back({m_leaves.back(), person(0)});
        if (m_cast == PathHints::Cast::None) {
            add("elsewhere", 1);
        }
        return std::move(m_files);
    }

private:
    [[nodiscard]] postgres::Value person(std::size_t rank) const
    {
        return m_parts.people.empty() ? postgres::Value() : m_parts.people[rank % m_parts.people.size()];
    }

    void add(const std::string& folder, std::size_t owner)
    {
        for (const std::string& leaf : m_leaves) {
            m_files.push_back({fmt::format("{}/{}", folder, leaf), person(owner)});
        }
    }

    void addFolder(const std::string& folder, std::size_t owner)
    {
        add(folder, owner);
        m_files.push_back({folder + "/given-" + m_leaves.back(), person(owner + 1)});
        m_files.push_back({folder + "/unowned-" + m_leaves.back(), std::nullopt});
    }

    void addBeside(const std::string& key, std::size_t owner)
    {
        for (const std::string& word : m_words) {
            add(fmt::format("{}/{}", word, key), owner);
            add(fmt::format("{}/{}", key, word), owner);
        }
    }

    void addPerson(std::size_t rank)
    {
        const std::string& id = m_parts.people[rank];
        m_files.push_back({id + m_leaves.back().substr(m_leaves.back().find('.')), id});
        if (!survivesCast(id, m_cast)) {
            return;
        }
        addFolder(id, rank);
        // These catch a policy that looks for the id anywhere in the path, or at its start without the slash.
        add(id + '/' + person(rank + 1).value_or(""), rank);
        if (m_cast == PathHints::Cast::None && rank == 0) {
            add(id + "-other", rank + 1);
        }
        if (rank + 1 < folderHolders) {
            addBeside(id, rank);
        }
    }

    const PathParts& m_parts;
    PathHints::Cast m_cast;
    Names m_leaves;
    Names m_words;
    std::vector<StoredFile> m_files;
};

/// Takes varied values for the columns that the store says nothing about, or gives nothing if there are none.
std::optional<RowValues> storeRowWith(Composer& composer, const Table& table, const RowValues& given)
{
    auto draft = composer.propose(std::nullopt);
    if (!draft) {
        return std::nullopt;
    }
    composer.count(*draft);
    for (const auto& [column, value] : given) {
        if (table.column(column) != nullptr) {
            draft->values[column] = value;
        }
    }
    return std::move(draft->values);
}

} // namespace

StoreRows::StoreRows(const Schema& schema, const PopulationPlan& plan)
    : m_schema(schema)
    , m_plan(plan)
    , m_store(plan.store.store)
{
}

bool StoreRows::isBuckets(const Table& table) const
{
    return m_store != nullptr && table.name == Name{m_store->schema, m_store->buckets};
}

bool StoreRows::isObjects(const Table& table) const
{
    return m_store != nullptr && table.name == Name{m_store->schema, m_store->objects} &&
           m_schema.tables.contains({m_store->schema, m_store->buckets});
}

std::vector<RowValues> StoreRows::namedBuckets(const Table& table, const Design& design) const
{
    Composer composer(table, design, m_plan.seed);
    std::vector<RowValues> rows;
    for (const auto& [bucket, hints] : m_plan.store.buckets) {
        RowValues given;
        for (const std::string& column : m_store->bucketNameColumns) {
            given[column] = bucket;
        }
        const auto isThere = [&given, this](const RowValues& row) {
            return std::ranges::any_of(m_store->bucketNameColumns, [&](const std::string& column) {
                return project(row, {column}) == project(given, {column});
            });
        };
        if (auto row = std::ranges::any_of(table.rows, isThere) ? std::nullopt : storeRowWith(composer, table, given)) {
            composer.reserveKeys(*row);
            rows.push_back(std::move(*row));
        }
    }
    return rows;
}

std::map<std::string, PathHints> StoreRows::bucketsInUse() const
{
    std::map<std::string, PathHints> buckets;
    std::set<postgres::Row> unnamedKinds;
    // Whether a bucket is public matters to row security only if a policy looks.
    const Names telling = m_plan.mentioned.contains(m_store->buckets) ? Names{m_store->publicColumn} : Names{};
    for (const RowValues& row : m_schema.tables.at({m_store->schema, m_store->buckets}).rows) {
        const std::string key = project(row, m_store->bucketNameColumns).front().value_or("");
        const auto named = m_plan.store.buckets.find(key);
        if (named != m_plan.store.buckets.end()) {
            buckets.emplace(*named).first->second.add(m_plan.store.anywhere);
        } else if (unnamedKinds.insert(project(row, telling)).second) {
            buckets.emplace(key, m_plan.store.anywhere);
        }
    }
    return buckets;
}

std::vector<RowValues> StoreRows::objects(const Table& table, const Design& design, const std::string& stem) const
{
    const Names place{m_store->bucketColumn, m_store->pathColumn};
    std::set<postgres::Row> taken;
    for (const RowValues& row : table.rows) {
        taken.insert(project(row, place));
    }
    const PathParts parts = pathPartsIn(m_schema, m_plan);
    // The design has too few keys for all the files, so they get their own, and the table's must not stand in the way.
    Table unfilled = table;
    unfilled.rows.clear();
    Composer composer(unfilled, design, m_plan.seed);
    std::vector<RowValues> rows;
    for (const auto& [bucket, hints] : bucketsInUse()) {
        for (const StoredFile& file : Shelf(parts, hints, stem).fill()) {
            RowValues given{{m_store->bucketColumn, bucket}, {m_store->pathColumn, file.path}};
            for (const std::string& column : m_store->ownerColumns) {
                given[column] = file.owner;
            }
            for (const Column& column : table.columns) {
                if (column.type.isUuid() && table.isUnique({column.name})) {
                    given[column.name] =
                        fmt::format("00000000-0000-4000-8000-{:012x}", mix(mix(m_plan.seed, bucket), file.path) >> 16U);
                }
            }
            if (auto row =
                    taken.insert(project(given, place)).second ? storeRowWith(composer, table, given) : std::nullopt) {
                rows.push_back(std::move(*row));
            }
        }
    }
    return rows;
}

std::map<std::string, std::vector<postgres::Value>> StoreRows::moves(const std::vector<RowValues>& fresh) const
{
    std::set<postgres::Value> buckets;
    std::map<std::string, postgres::Value> pathByFolder;
    for (const RowValues& row : fresh) {
        const std::string path = row.at(m_store->pathColumn).value_or("");
        buckets.insert(row.at(m_store->bucketColumn));
        pathByFolder.try_emplace(path.substr(0, path.find('/')), path);
    }
    std::map<std::string, std::vector<postgres::Value>> values{
        {m_store->bucketColumn, {buckets.begin(), buckets.end()}}};
    for (const auto& [folder, path] : pathByFolder) {
        values[m_store->pathColumn].push_back(path);
    }
    return values;
}

std::set<std::string> StoreRows::constants() const
{
    std::set<std::string> literals;
    for (const auto& [bucket, hints] : bucketsInUse()) {
        literals.insert(bucket);
        literals.merge(firstPathWords(hints.words));
        literals.merge(firstPathWords(hints.endings));
    }
    return literals;
}

} // namespace countersign::access::rows
