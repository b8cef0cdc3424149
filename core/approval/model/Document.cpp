#include "model/Document.h"

#include "model/Text.h"

namespace countersign::model {

Json parseDocument(std::string_view document)
{
    Json json = parseJson(document);
    std::int64_t format = 0;
    readMember(json, "format", format);
    if (format > documentFormat) {
        throw NewerFormatError("format " + std::to_string(format) + " needs a newer version of Countersign");
    }
    if (format != documentFormat) {
        throw FormatError("format: no such format");
    }
    return json;
}

std::string dumpDocument(Json json)
{
    return dumpJson(std::move(json), 2) + '\n';
}

void refuseUnknownMembers(const Json& json, const Json& understood)
{
    for (const auto& member : json.items()) {
        if (!understood.contains(member.key())) {
            throw FormatError(abbreviate(member.key(), 40) + ": unknown member");
        }
    }
}

} // namespace countersign::model
