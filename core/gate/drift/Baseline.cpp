#include "drift/Baseline.h"

#include "os/Files.h"
#include "schema/Picture.h"

#include <nlohmann/json.hpp>
#include <spdlog/spdlog.h>

template <>
struct nlohmann::adl_serializer<std::optional<std::string>> {
    static void to_json(json& encoded, const std::optional<std::string>& text)
    {
        encoded = text ? json(*text) : json();
    }

    static void from_json(const json& encoded, std::optional<std::string>& text)
    {
        text = encoded.is_null() ? std::nullopt : std::optional(encoded.get<std::string>());
    }
};

namespace countersign::schema {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Address, catalog, object, part)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Object, address, facet, kind, name, definition, ending, gist, relation, schema,
                                   handles, extension)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RowVersion, writer, place)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Storage, relation, file)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Picture, horizon, versions, objects, storage)

} // namespace countersign::schema

namespace countersign::drift {

void to_json(nlohmann::json& json, const KnownFaults& faults)
{
    json["changedObjects"] = faults.changedObjects;
    json["hasOtherGrounds"] = faults.hasOtherGrounds;
    auto& abilities = json["abilities"] = nlohmann::json::object();
    for (const auto& [fault, ability] : faults.abilities) {
        abilities[fault] = {{"reach", static_cast<int>(ability.reach)}, {"detail", ability.detail}};
    }
}

void from_json(const nlohmann::json& json, KnownFaults& faults)
{
    json.at("changedObjects").get_to(faults.changedObjects);
    json.at("hasOtherGrounds").get_to(faults.hasOtherGrounds);
    for (const auto& entry : json.at("abilities").items()) {
        faults.abilities[entry.key()] = {static_cast<model::Reach>(entry.value().at("reach").get<int>()),
                                         entry.value().at("detail").get<std::string>()};
    }
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Baseline, identity, fingerprint, drift, faults, rulesSha256, checkedFingerprint)

Baseline loadBaseline(const std::filesystem::path& file, const std::string& identity)
{
    try {
        if (std::filesystem::exists(file)) {
            const auto json = nlohmann::json::from_cbor(os::readFile(file));
            auto baseline = json.get<Baseline>();
            baseline.picture = std::make_shared<const schema::Picture>(json.at("picture").get<schema::Picture>());
            if (baseline.identity == identity) {
                return baseline;
            }
        }
    } catch (const std::exception& error) {
        spdlog::warn("Cannot read {}, so changes made while the gate was down go unnoticed: {}", file.string(),
                     error.what());
    }
    return {.identity = identity};
}

void saveBaseline(const std::filesystem::path& file, const Baseline& baseline)
{
    nlohmann::json json = baseline;
    json["picture"] = *baseline.picture;
    std::string bytes;
    nlohmann::json::to_cbor(json, bytes);
    std::filesystem::create_directories(file.parent_path());
    os::writeFile(file, bytes);
}

} // namespace countersign::drift
