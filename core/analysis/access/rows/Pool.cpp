#include "access/rows/Pool.h"

#include "access/rows/Patterns.h"
#include "access/rows/People.h"
#include "access/rows/Samples.h"
#include "embedded/rows.h"
#include "sql/Quoting.h"

#include <fmt/format.h>

#include <cctype>
#include <span>

namespace countersign::access::rows {
namespace {

using Candidates = std::vector<Candidate>;

/// Enough for a table's rows and its new rows, and fewer than the hundred that an integer key has to itself.
constexpr std::size_t keyValueCount = 90;
constexpr std::size_t plainValueCount = 3;
constexpr std::size_t ordinaryKeysFirst = 4;

void offer(Candidates& candidates, const Names& values, bool isSpare)
{
    for (const std::string& value : values) {
        candidates.push_back({value, isSpare});
    }
}

bool looksLikeInterval(const std::string& text)
{
    const std::size_t start = text.starts_with('-') || text.starts_with('P') ? 1 : 0;
    return text.size() < 32 && std::isdigit(static_cast<unsigned char>(text.c_str()[start])) != 0 &&
           text.find_first_of(":dhmswyDHMSWY") != std::string::npos;
}

Literals hintsFor(const Table& table, const Column& column)
{
    Literals hints;
    for (const std::string& check : column.type.domainChecks) {
        hints.addFrom(check);
    }
    for (const Check& check : table.checks) {
        if (has(check.columns, column.name)) {
            hints.addFrom(check.expression);
        }
    }
    for (const Partition& partition : table.partitions) {
        if (has(table.partitionKey, column.name) && !partition.condition.starts_with("satisfies_hash_partition")) {
            hints.addFrom(partition.condition);
        }
    }
    if (column.defaultExpression.starts_with('\'')) {
        hints.addFrom(column.defaultExpression);
    }
    return hints;
}

bool isConstrained(const Table& table, const Column& column)
{
    return column.type.modifier != 0 || !column.type.domainChecks.empty() || has(table.partitionKey, column.name) ||
           std::ranges::any_of(table.checks, [&](const Check& check) { return has(check.columns, column.name); });
}

/// A policy may look for any of the texts under any of the others, so each becomes the value of all.
Candidates documentsOf(const Candidates& texts)
{
    Names keys;
    Names constants;
    for (const Candidate& text : texts) {
        keys.push_back(jsonString(text.value.value_or("")));
        constants.insert(constants.end(), text.constants.begin(), text.constants.end());
    }
    if (keys.empty()) {
        return {};
    }
    const auto objectOf = [&](const std::string& value) {
        return fmt::format("{{{}: {}}}", fmt::join(keys, ": " + value + ", "), value);
    };
    Candidates documents{{objectOf("true")}, {objectOf("false")}, {fmt::format("[{}]", fmt::join(keys, ", "))}};
    for (std::size_t index = 0; index < keys.size(); ++index) {
        documents.push_back({objectOf(keys[index]), false, texts[index].constants});
    }
    return documents;
}

Candidates arraysOf(const Candidates& elements, const Literals& hints)
{
    Candidates arrays{{"{}"}};
    for (const Candidate& element : elements) {
        arrays.push_back({arrayOf({element.value}), element.isSpare, element.constants});
    }
    const auto firstOf = [&](std::size_t count) {
        postgres::Row values;
        for (std::size_t index = 0; index < count && !elements.empty(); ++index) {
            values.push_back(elements[index % elements.size()].value);
        }
        return arrayOf(values);
    };
    arrays.push_back({firstOf(2)});
    for (const std::string& hint : hints.values) {
        if (hint.starts_with('{')) {
            arrays.push_back({hint});
        } else if (!hint.empty() && hint.size() <= 2 && hint.find_first_not_of("0123456789") == std::string::npos) {
            arrays.push_back({firstOf(std::stoul(hint) + 1), true});
            arrays.push_back({firstOf(std::stoul(hint)), true});
        }
    }
    return arrays;
}

Candidates fromHints(const Type& type, const Literals& hints, bool isKey)
{
    Candidates candidates;
    Candidates texts;
    for (const std::string& hint : hints.values) {
        // Beside a text a number is most likely a length, and a key needs no bounds of its own.
        const bool isNumber = hint.find_first_not_of("-.0123456789") == std::string::npos;
        offer(candidates, valuesAround(type, hint), isNumber && (isKey || type.category != Type::Category::Number));
        texts.push_back({hint});
    }
    if (type.isJson()) {
        std::ranges::move(documentsOf(texts), std::back_inserter(candidates));
    }
    return candidates;
}

void merge(Candidates& candidates, Candidate more)
{
    const auto same = std::ranges::find(candidates, more.value, &Candidate::value);
    if (same == candidates.end()) {
        candidates.push_back(std::move(more));
        return;
    }
    same->isSpare = same->isSpare && more.isSpare;
    std::ranges::move(more.constants, std::back_inserter(same->constants));
}

/// A key starts with ordinary values, and goes on to those that matter. Any other column gets a few ordinary ones.
void arrange(Pool& pool, std::size_t ordinaryCount)
{
    Candidates& candidates = pool.candidates;
    const auto spares =
        std::ranges::stable_partition(candidates, [](const Candidate& candidate) { return !candidate.isSpare; });
    const auto promoted = std::ranges::next(spares.begin(), static_cast<std::ptrdiff_t>(ordinaryCount), spares.end());
    std::for_each(spares.begin(), promoted, [](Candidate& candidate) { candidate.isSpare = false; });
    if (pool.isKey) {
        std::rotate(candidates.begin(), spares.begin(), promoted);
    }
}

} // namespace

PoolMaker::PoolMaker(Workbench& bench, const Schema& schema, const PopulationPlan& plan)
    : m_bench(bench)
    , m_schema(schema)
    , m_plan(plan)
{
    for (const std::string& constant : plan.constants) {
        if (const auto result =
                looksLikeInterval(constant) ? bench.attempt(embedded::rows::moments, {constant}) : std::nullopt) {
            for (const postgres::Value& moment : result->rows.at(0)) {
                m_moments.push_back({moment, false, {constant}});
            }
        }
    }
}

bool PoolMaker::isMentioned(const std::string& column) const
{
    return m_plan.mentioned.empty() || m_plan.mentioned.contains(column);
}

std::size_t PoolMaker::labelCount(const Table& table, const Column& column) const
{
    std::size_t count = column.type.labels.size();
    if (column.type.category == Type::Category::Text && isMentioned(column.name) && !table.isInKey(column.name)) {
        const std::size_t listed = hintsFor(table, column).values.size();
        count = listed > 1 ? listed : m_plan.constants.size() + 1;
    }
    return count + (column.isNullable ? 1 : 0);
}

Pool PoolMaker::poolFor(const Table& table, const Column& column) const
{
    const Type& type = column.type;
    const bool isIdentity = has(table.identityColumns, column.name);
    Pool pool{.isKey = table.isUnique({column.name}) || !column.sequence.empty() ||
                       (column.name == "id" && table.isInKey("id")) || (isIdentity && table.keys.empty())};
    const bool needsMany = pool.isKey || table.isInKey(column.name) || has(table.partitionKey, column.name);
    const Literals hints = hintsFor(table, column);
    // Columns of one name share their values across tables, since policies compare them. Keys do not.
    const Seed seed = mix(mix(m_plan.seed, column.name), pool.isKey ? table.name.text() : "");

    Candidates offered;
    const Names landmarks = pool.isKey && type.category == Type::Category::Number ? Names{} : landmarksOf(type);
    offer(offered, landmarks, false);
    offer(offered,
          ordinaryValues({type, column.name, seed, needsMany ? keyValueCount : 2 * plainValueCount, hints,
                          isConstrained(table, column)}),
          true);
    std::ranges::move(fromHints(type, hints, pool.isKey), std::back_inserter(offered));
    if (isIdentity || isMentioned(column.name)) {
        std::ranges::move(fromPlan(table, column, pool.isKey), std::back_inserter(offered));
    }
    if (type.isArray) {
        std::ranges::stable_partition(offered, [](const Candidate& element) { return !element.isSpare; });
        offered = arraysOf(offered, hints);
    }
    if (column.isNullable && !isIdentity) {
        offered.insert(offered.begin(), Candidate{});
    }
    pool.candidates = sift(table, column, offered);

    const auto telling = std::ranges::count(pool.candidates, false, &Candidate::isSpare);
    const std::size_t ordinaryCount = landmarks.empty() || telling < 3 ? plainValueCount : 0;
    arrange(pool, pool.isKey ? ordinaryKeysFirst : ordinaryCount + (isIdentity ? 2 : 0));
    return pool;
}

Candidates PoolMaker::fromPlan(const Table& table, const Column& column, bool isKey) const
{
    const Type& type = column.type;
    Candidates candidates = type.isMoment() ? m_moments : Candidates{};
    Candidates texts;
    for (const std::string& value : valuesOfPeople(m_schema, table, column)) {
        (type.isJson() ? texts : candidates).push_back({value});
    }
    for (const std::string& constant : m_plan.constants) {
        const Names around = valuesAround(type, constant);
        if (around.empty()) {
            texts.push_back({constant, false, {constant}});
            continue;
        }
        candidates.push_back({around.front(), false, {constant}});
        offer(candidates, isKey ? Names{} : Names(around.begin() + 1, around.end()), false);
        const bool isLike = constant.find('%') != std::string::npos;
        if (type.category == Type::Category::Text && (isLike || constant.starts_with('^') || constant.ends_with('$'))) {
            candidates.push_back({sampleOf(isLike ? patternOfLike(constant) : constant, m_plan.seed)});
        }
    }
    if (type.isJson()) {
        std::ranges::move(documentsOf(texts), std::back_inserter(candidates));
    }
    return candidates;
}

/// Keeps what the server accepts, spelled as the server spells it. One bad value fails a query, which is then halved.
Candidates PoolMaker::sift(const Table& table, const Column& column, const Candidates& offered) const
{
    std::string condition = "true";
    for (const Check& check : table.checks) {
        condition += check.columns == Names{column.name} ? " and (" + check.expression + ") is not false" : "";
    }
    const std::string query =
        fmt::format("select countersign_place, {0} from (select value::{1} as {0}, place as countersign_place "
                    "from unnest($1::text[]) with ordinality offered (value, place)) typed where {2} order by 1",
                    sql::quoteIdentifier(column.name), column.type.sql, condition);
    Candidates accepted;
    std::vector<std::span<const Candidate>> waiting{offered};
    // Bounds the time spent on a type that refuses nearly everything.
    for (int queries = 0; !waiting.empty() && queries < 600; ++queries) {
        const auto batch = waiting.back();
        waiting.pop_back();
        postgres::Row values;
        std::ranges::transform(batch, std::back_inserter(values), &Candidate::value);
        if (const auto result = m_bench.attempt(query, {arrayOf(values)})) {
            for (const postgres::Row& row : result->rows) {
                const Candidate& source = batch[std::stoul(row[0].value_or("")) - 1];
                const bool isCutShort = column.type.category == Type::Category::Text && row[1] && source.value &&
                                        row[1]->size() < source.value->size() && !column.type.isArray;
                merge(accepted, {row[1], source.isSpare || isCutShort, isCutShort ? Names{} : source.constants});
            }
        } else if (batch.size() > 1) {
            waiting.insert(waiting.end(), {batch.subspan(batch.size() / 2), batch.first(batch.size() / 2)});
        }
    }
    return accepted;
}

} // namespace countersign::access::rows
