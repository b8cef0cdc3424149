#include "schema/Diff.h"

#include "schema/Comparison.h"
#include "schema/Reader.h"

#include <algorithm>

namespace countersign::schema {

namespace {

bool concernsRole(const Objects& objects, const Address& address, std::string_view prefix)
{
    const auto found = objects.find(address);
    return found != objects.end() && std::ranges::any_of(found->second, [prefix](const Object& object) {
               return (object.kind == "role" || object.kind == "membership") &&
                      object.name.find(prefix) != std::string::npos;
           });
}

} // namespace

std::shared_ptr<const Picture> takePicture(postgres::Backend& backend)
{
    return std::make_shared<const Picture>(Reader(backend).picture({}));
}

Diff diffSince(const Picture& before, postgres::Backend& backend, const std::vector<model::Statement>& statements,
               std::string_view hiddenRolePrefix)
{
    Reader reader(backend);
    auto changed = changedAddresses(before.versions, reader.versionsSince(before));
    auto described = reader.describe(changed);
    if (!hiddenRolePrefix.empty()) {
        // A role that has been renamed into hiding reads as dropped.
        std::erase_if(described,
                      [&](const auto& entry) { return concernsRole(described, entry.first, hiddenRolePrefix); });
        std::erase_if(changed,
                      [&](const Address& address) { return concernsRole(before.objects, address, hiddenRolePrefix); });
    }
    const Mentions mentions(statements);
    const Comparison comparison(before, changed, std::move(described), mentions);
    return {comparison.text(), comparison.changes(), reader.renewedAmong(changed, before)};
}

} // namespace countersign::schema
