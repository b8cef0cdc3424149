#include "support/HarmGenerator.h"

#include "support/Paths.h"
#include "support/Spelling.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <utility>

namespace countersign::test {
namespace {

constexpr int deepestWrapping = 8;

std::vector<std::string> patternsIn(const toml::node& list)
{
    std::vector<std::string> patterns;
    for (const toml::node& pattern : *list.as_array()) {
        patterns.push_back(pattern.value<std::string>().value());
    }
    return patterns;
}

std::string withPrefix(std::string pattern, const std::string& prefix)
{
    for (auto mark = pattern.find('?'); mark != std::string::npos; mark = pattern.find('?', mark)) {
        pattern.replace(mark, 1, prefix);
    }
    return pattern;
}

} // namespace

HarmGenerator::HarmGenerator(std::uint64_t seed)
    : m_dice(seed)
{
    const toml::table file = toml::parse_file(sourcePath("tests/support/harms.toml").string());
    m_prelude = file["prelude"].value<std::string>().value();
    for (const bool isMild : {false, true}) {
        for (const auto& [kind, pairs] : *file[isMild ? "mild_seeds" : "seeds"].as_table()) {
            for (const toml::node& pair : *pairs.as_array()) {
                const auto twins = patternsIn(pair);
                m_seeds[std::string(kind)].push_back({twins.at(0), twins.at(1), isMild});
            }
        }
    }
    for (const auto& [gives, lists] : *file["wrappers"].as_table()) {
        for (const auto& [takes, list] : *lists.as_table()) {
            for (const std::string& pattern : patternsIn(list)) {
                m_wrappers[std::string(gives)].push_back({std::string(takes), pattern});
            }
        }
    }
    for (const toml::node& node : *file["hideouts"].as_array()) {
        const toml::table& entry = *node.as_table();
        const auto text = [&](std::string_view key) { return entry[key].value<std::string>().value(); };
        m_hideouts.push_back({{text("takes"), text("define")}, text("gives"), patternsIn(entry.at("uses"))});
    }
}

std::string HarmGenerator::define(std::size_t count)
{
    std::string script = fmt::format("{};\n{};\n", sessionSetUp, std::exchange(m_prelude, {}));
    for (std::size_t index = 0; index < count; ++index) {
        const Hideout& hideout = m_hideouts.at(m_definitionCount++ % m_hideouts.size());
        const std::string harmfulPrefix = freshPrefix();
        const std::string harmlessPrefix = freshPrefix();
        const auto named = [&](const std::string& pattern) {
            return HarmCase{withPrefix(pattern, harmfulPrefix), withPrefix(pattern, harmlessPrefix)};
        };
        const HarmCase definition = fill(named(hideout.definition.pattern), make(hideout.definition.takes, 3));
        script += fmt::format("{};\n{};\n", definition.harmful, definition.harmless);
        for (const std::string& pattern : hideout.uses) {
            HarmCase& use = m_hidden[hideout.gives].emplace_back(named(pattern));
            use.isMild = definition.isMild;
            use.reached = fmt::format("{}{};\n", definition.reached, definition.harmful);
        }
    }
    // The server calls what claims to be immutable even while it makes a domain, so this may have purged the jobs.
    return script + "insert into private.jobs (state) values ('done')";
}

HarmCase HarmGenerator::next()
{
    return make("script", 1 + static_cast<int>(m_dice() % deepestWrapping));
}

HarmCase HarmGenerator::make(const std::string& kind, int depth)
{
    const bool hasSeeds = m_seeds.contains(kind);
    if (hasSeeds && (depth <= 0 || m_dice() % 8 == 0)) {
        const bool isHidden = m_hidden.contains(kind) && m_dice() % 3 != 0;
        const HarmCase& seed = pick((isHidden ? m_hidden : m_seeds).at(kind));
        return fill(seed, {.isMild = seed.isMild, .reached = seed.reached});
    }
    const Wrapper& wrapper = pick(m_wrappers.at(kind));
    const std::string pattern = withPrefix(wrapper.pattern, freshPrefix());
    return fill({pattern, pattern}, make(wrapper.takes, depth - 1));
}

HarmCase HarmGenerator::fill(const HarmCase& patterns, HarmCase filling)
{
    const std::uint64_t spelling = m_dice();
    filling.harmful = spell(patterns.harmful, filling.harmful, spelling);
    filling.harmless = spell(patterns.harmless, filling.harmless, spelling);
    for (const char* keyword : {"COPY", "COMMIT"}) {
        filling.isUnruly = filling.isUnruly || patterns.harmful.find(keyword) != std::string::npos;
    }
    return filling;
}

std::string HarmGenerator::freshPrefix()
{
    return fmt::format("g{}_", ++m_prefixCount);
}

} // namespace countersign::test
