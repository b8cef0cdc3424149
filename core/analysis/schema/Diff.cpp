#include "schema/Diff.h"

#include "schema/Comparison.h"
#include "schema/Reader.h"

namespace countersign::schema {

std::shared_ptr<const Picture> takePicture(postgres::Backend& backend)
{
    return std::make_shared<const Picture>(Reader(backend).picture({}));
}

Diff diffSince(const Picture& before, postgres::Backend& backend, const std::vector<model::Statement>& statements)
{
    Reader reader(backend);
    const auto changed = changedAddresses(before.versions, reader.versionsSince(before));
    const Mentions mentions(statements);
    const Comparison comparison(before, changed, reader.describe(changed), mentions);
    return {comparison.text(), comparison.changes()};
}

} // namespace countersign::schema
