#include "impact/Figure.h"

#include <algorithm>

namespace countersign::impact {

Figure Figure::estimated(std::optional<std::int64_t> rows, std::string reason)
{
    return {rows, rows ? model::Basis::Estimated : model::Basis::Unknown, std::move(reason)};
}

void Figure::doubt(const std::string& reason)
{
    if (basis == model::Basis::Counted && !reason.empty()) {
        basis = model::Basis::Estimated;
        note = reason;
    }
}

Figure& Figure::operator+=(const Figure& other)
{
    if (other.basis > basis) {
        basis = other.basis;
        note = other.note;
    }
    count = count && other.count ? std::optional(*count + *other.count) : std::nullopt;
    return *this;
}

std::string rowsInWords(std::int64_t count)
{
    auto digits = std::to_string(count);
    for (auto position = digits.size(); position > 3; position -= 3) {
        digits.insert(position - 3, 1, ',');
    }
    return digits + (count == 1 ? " row" : " rows");
}

void addRows(std::vector<model::RowChange>& rows, const std::string& relation, model::RowAction action,
             const Figure& figure, const std::string& through)
{
    auto entry = std::ranges::find_if(
        rows, [&](const model::RowChange& change) { return change.relation == relation && change.action == action; });
    if (entry == rows.end()) {
        entry = rows.insert(
            entry,
            {.relation = relation, .action = action, .count = 0, .basis = model::Basis::Counted, .through = through});
    }
    Figure sum{entry->count, entry->basis, entry->note};
    sum += figure;
    entry->count = sum.count;
    entry->basis = sum.basis;
    entry->note = sum.note;
    if (through.empty()) {
        entry->through.clear();
    }
}

} // namespace countersign::impact
