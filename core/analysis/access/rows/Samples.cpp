#include "access/rows/Samples.h"

#include "access/rows/Patterns.h"

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <chrono>
#include <cmath>
#include <functional>

namespace countersign::access::rows {
namespace {

using Category = Type::Category;
/// Gives the nth value of one shape, from 1.
using Series = std::function<std::string(int)>;

template <typename Number>
std::optional<Number> numberIn(std::string_view text)
{
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool isWhole = error == std::errc() && end == text.data() + text.size();
    return isWhole && std::abs(static_cast<double>(number)) < 9e18 ? std::optional(number) : std::nullopt;
}

std::string dateText(std::chrono::sys_days day)
{
    const std::chrono::year_month_day date(day);
    return fmt::format("{:04}-{:02}-{:02}", int(date.year()), unsigned(date.month()), unsigned(date.day()));
}

std::optional<std::chrono::sys_days> dateAtStartOf(std::string_view text)
{
    if (text.size() < 10 || text[4] != '-' || text[7] != '-') {
        return std::nullopt;
    }
    const auto part = [&](std::size_t start, std::size_t size) {
        return numberIn<int>(text.substr(start, size)).value_or(0);
    };
    const auto date = std::chrono::year(part(0, 4)) / part(5, 2) / part(8, 2);
    return date.ok() ? std::optional<std::chrono::sys_days>(date) : std::nullopt;
}

std::string fromToday(int days, int hour = 0)
{
    const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
    return fmt::format("{} {:02}:00:00+00", dateText(today + std::chrono::days(days)), hour);
}

std::string rangeText(const Type& type, const std::string& lower, const std::string& upper)
{
    const std::string range = fmt::format(R"(["{}","{}"))", lower, upper);
    return type.isMultirange ? '{' + range + '}' : range;
}

Series matching(std::string pattern, Seed seed)
{
    return [pattern = std::move(pattern), seed](int n) { return sampleOf(pattern, mix(seed, static_cast<Seed>(n))); };
}

std::vector<Series> textSeries(const SampleRequest& request)
{
    std::vector<Series> series;
    // A text that is too long is cut short by the cast, which would lose its number.
    if (request.type.modifier == 0 || request.type.modifier > request.label.size() + 8) {
        series.emplace_back([&](int n) { return fmt::format("{} {}", request.label, n); });
    }
    for (const std::string& pattern : request.hints.patterns) {
        series.push_back(matching(pattern, request.seed));
    }
    if (!request.isConstrained) {
        return series;
    }
    for (const char* const pattern :
         {"[a-z]{8}", "[a-z]{5}@example\\.com", "https://example\\.com/[a-z]{5}", "[A-Z]{3}", "\\d{6}"}) {
        series.push_back(matching(pattern, request.seed));
    }
    for (const std::string& hint : request.hints.values) {
        if (const int length = numberIn<int>(hint).value_or(-1); length >= 0 && length < 2000) {
            series.push_back(matching(fmt::format("[a-z]{{{},{}}}", length, length + 1), request.seed));
            series.push_back(
                matching(fmt::format("[A-Z]{{{0},{1}}}|\\d{{{0},{1}}}", length, length + 1), request.seed));
        } else {
            series.emplace_back([&hint](int n) { return fmt::format("{}{}", hint, n); });
            series.emplace_back([&hint](int n) { return fmt::format("a{}{}", n, hint); });
        }
    }
    return series;
}

std::vector<Series> numberSeries(const SampleRequest& request)
{
    const auto from = [](std::int64_t start, std::int64_t step) -> Series {
        return [=](int n) { return std::to_string(start + (step * n)); };
    };
    // Each key has a hundred of its own, within a smallint, so that a join on the wrong column finds nothing.
    std::vector<Series> series{from(static_cast<std::int64_t>(100 * (1 + (request.seed % 320))), 1)};
    if (!request.isConstrained) {
        return series;
    }
    series.push_back(from(0, 1));
    for (const std::string& hint : request.hints.values) {
        if (const auto bound = numberIn<std::int64_t>(hint)) {
            series.insert(series.end(), {from(*bound, 1), from(*bound, -1)});
        }
    }
    if (!request.type.isInteger()) {
        series.emplace_back([](int n) { return fmt::format("0.{:02}", n); });
    }
    return series;
}

std::vector<Series> timeSeries(const SampleRequest& request)
{
    if (!request.type.isMoment()) {
        return {[](int n) { return fmt::format("{:02}:{:02}", n * 5 % 24, n % 60); }};
    }
    std::vector<Series> series{[](int n) { return fromToday(-n); }};
    if (request.isConstrained) {
        series.emplace_back([](int n) { return fromToday(n / 24, n % 24); });
    }
    return series;
}

Series rangeSeries(const Type& type)
{
    return [&type](int n) {
        return type.bounds == Category::Time ? rangeText(type, fromToday(2 * n + 1), fromToday(2 * n + 2))
                                             : rangeText(type, std::to_string(10 * n), std::to_string(10 * n + 5));
    };
}

/// By the name of a type, a pattern for its text form.
const std::map<std::string, std::string, std::less<>> textForms = {

    {"json", R"(\{"[a-z]{4}": [1-9]\})"},
    {"jsonb", R"(\{"[a-z]{4}": [1-9]\})"},
    {"jsonpath", R"(\$\.[a-z]{4})"},
    {"xml", "<a>[a-z]{4}</a>"},
    {"macaddr", "[0-9a-f]{12}"},
    {"macaddr8", "[0-9a-f]{16}"},
    {"pg_lsn", "0/[0-9A-F]{6}"},
    {"point", R"(\(\d\d,\d\d\))"},
    {"circle", R"(<\(\d\d,\d\d\),1>)"},
    {"line", R"(\{1,\d\d,\d\d\})"},
    {"lseg", R"(\(0,0\),\(1\d,1\d\))"},
    {"box", R"(\(0,0\),\(1\d,1\d\))"},
    {"path", R"(\(\(0,0\),\(1\d,1\d\)\))"},
    {"polygon", R"(\(\(0,0\),\(0,1\),\(1\d,1\d\)\))"},
    {"hstore", "[a-z]{4}=>[a-z]{4}"},
    {"geometry", R"(POINT\([1-8]\d [1-8]\d\))"},
    {"geography", R"(POINT\([1-8]\d [1-8]\d\))"},
};

std::vector<Series> otherSeries(const SampleRequest& request)
{
    const Type& type = request.type;
    if (type.isUuid()) {
        return {[seed = request.seed](int n) {
            const Seed bits = mix(seed, static_cast<Seed>(n));
            return fmt::format("{:08x}-0000-4000-8000-{:08x}{:04}", bits >> 32U, bits & 0xffffffffU, n);
        }};
    }
    if (const auto form = textForms.find(type.base); form != textForms.end()) {
        return {matching(form->second, request.seed)};
    }
    std::vector<Series> series{matching("[a-z]{6}", request.seed)};
    if (request.isConstrained || (type.base != "bytea" && type.base != "tsvector")) {
        series.push_back(matching("[1-9]\\d{3}", request.seed));
        series.emplace_back([&type](int n) {
            return fmt::format("[{}]",
                               fmt::join(std::vector(std::clamp<std::size_t>(type.modifier, 1, 16000), n), ","));
        });
    }
    if (type.base == "bytea" && request.isConstrained) {
        std::ranges::move(textSeries(request), std::back_inserter(series));
    }
    return series;
}

std::vector<Series> seriesFor(const SampleRequest& request)
{
    const Type& type = request.type;
    switch (type.category) {
    case Category::Boolean:
    case Category::Enumeration:
        return {};
    case Category::Text:
        return textSeries(request);
    case Category::Number:
        return numberSeries(request);
    case Category::Time:
        return timeSeries(request);
    case Category::Range:
        return {rangeSeries(type)};
    case Category::Interval:
        return {[](int n) { return fmt::format("{} hours", n * n * n); }};
    case Category::Network:
        return {[](int n) { return fmt::format("192.0.2.{}", n); }};
    case Category::Bits:
        return {matching(fmt::format("[01]{{{}}}", type.modifier == 0 ? 8 : type.modifier), request.seed)};
    case Category::Composite:
        return {matching(fmt::format(R"(\((,){{{}}}\))", std::max<std::size_t>(type.attributeCount, 1) - 1), 0)};
    default:
        return otherSeries(request);
    }
}

Names numbersAround(const Type& type, const std::string& literal)
{
    if (const auto whole = numberIn<std::int64_t>(literal)) {
        return {literal, std::to_string(*whole - 1), std::to_string(*whole + 1)};
    }
    const auto number = numberIn<double>(literal);
    if (!number) {
        return {};
    }
    if (type.isInteger()) {
        return {fmt::format("{:.0f}", std::floor(*number)), fmt::format("{:.0f}", std::ceil(*number))};
    }
    return {literal, fmt::format("{:.6f}", *number - 0.01), fmt::format("{:.6f}", *number + 0.01)};
}

Names momentsAround(const std::string& literal)
{
    if (const auto day = dateAtStartOf(literal)) {
        const std::chrono::days one(1);
        return {literal, dateText(*day - one) + literal.substr(10), dateText(*day + one) + literal.substr(10)};
    }
    return literal.ends_with("infinity") ? Names{literal} : Names{};
}

} // namespace

Names ordinaryValues(const SampleRequest& request)
{
    Names values;
    for (const Series& series : seriesFor(request)) {
        // The later shapes are long shots, and there may be many of them.
        const std::size_t count =
            values.size() < 2 * request.count ? request.count : std::max<std::size_t>(request.count / 3, 6);
        for (std::size_t n = 1; n <= count; ++n) {
            values.push_back(series(static_cast<int>(n)));
        }
    }
    return values;
}

Names landmarksOf(const Type& type)
{
    constexpr int longAgo = -11000;
    if (type.category == Category::Boolean) {
        return {"f", "t"};
    }
    if (type.category == Category::Number) {
        return {"1", "0", "-1", "50"};
    }
    if (type.isMoment()) {
        return {fromToday(0), fromToday(longAgo), fromToday(-longAgo), fromToday(-10)};
    }
    if (type.bounds == Category::Time) {
        return {rangeText(type, fromToday(-2), fromToday(2)), rangeText(type, fromToday(longAgo), fromToday(-400)),
                rangeText(type, fromToday(400), fromToday(-longAgo))};
    }
    return type.isJson() ? Names{"{}", "[]"} : type.labels;
}

Names valuesAround(const Type& type, const std::string& literal)
{
    const auto onlyIf = [&](bool mayFit) { return mayFit ? Names{literal} : Names{}; };
    if (type.isMoment()) {
        return momentsAround(literal);
    }
    if (type.isUuid()) {
        return onlyIf(literal.size() >= 32 &&
                      literal.find_first_not_of("0123456789abcdefABCDEF-{}") == std::string::npos);
    }
    if (type.isJson()) {
        return onlyIf(literal.starts_with('{') || literal.starts_with('['));
    }
    switch (type.category) {
    case Category::Number:
        return numbersAround(type, literal);
    case Category::Enumeration:
        return onlyIf(has(type.labels, literal));
    case Category::Boolean:
        return onlyIf(literal == "true" || literal == "false");
    case Category::Range:
        return onlyIf(literal.find(',') != std::string::npos);
    case Category::Time:
    case Category::Interval:
    case Category::Network:
        return onlyIf(!literal.empty() && std::isdigit(static_cast<unsigned char>(literal[0])) != 0);
    default:
        return {literal};
    }
}

std::string jsonString(std::string_view text)
{
    std::string quoted = "\"";
    for (const char c : text) {
        const bool isSpecial = c == '"' || c == '\\' || static_cast<unsigned char>(c) < 0x20;
        quoted += isSpecial ? fmt::format("\\u{:04x}", int(c)) : std::string(1, c);
    }
    return quoted + '"';
}

} // namespace countersign::access::rows
