#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace countersign::profile {

/// A file service that keeps a row for each bucket and each file, and lets row security decide who reaches them.
struct ObjectStore {
    std::string schema;

    std::string buckets;
    /// The key first. The service gives each of them the bucket's name.
    std::vector<std::string> bucketNameColumns;
    /// Where it is true, the service hands out the bucket's files without asking row security.
    std::string publicColumn;

    std::string objects;
    std::string bucketColumn;
    std::string pathColumn;
    /// The service gives each of them the uploader's id.
    std::vector<std::string> ownerColumns;
    /// The columns and functions by which a policy speaks of a path, and the function that gives its ending.
    std::vector<std::string> pathWords;
    std::string endingFunction;

    /// The trigger function that refuses statements which do not come from the service.
    std::string guardFunction;
    /// What the service sets to get past it.
    std::map<std::string, std::string> serviceSettings;
};

ObjectStore supabaseObjectStore();

} // namespace countersign::profile
