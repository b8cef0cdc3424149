#include "faults/load/Mark.h"

#include <atomic>

namespace countersign::faults {
namespace {

constexpr std::string_view heldPrefix = "held_";
constexpr std::string_view passedPrefix = "passed_";

Mark newMark(std::string_view prefix)
{
    static std::atomic<unsigned> count;
    return Mark(prefix) + std::to_string(++count);
}

} // namespace

Mark newHeldMark()
{
    return newMark(heldPrefix);
}

Mark newPassedMark()
{
    return newMark(passedPrefix);
}

bool isHeld(const Mark& mark)
{
    return mark.starts_with(heldPrefix);
}

std::set<Mark> marksIn(std::string_view text)
{
    std::set<Mark> marks;
    for (const auto prefix : {heldPrefix, passedPrefix}) {
        for (auto start = text.find(prefix); start != std::string_view::npos; start = text.find(prefix, start + 1)) {
            marks.emplace(text.substr(start, text.find_first_not_of("0123456789", start + prefix.size()) - start));
        }
    }
    return marks;
}

} // namespace countersign::faults
