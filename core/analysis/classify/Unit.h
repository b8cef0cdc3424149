#pragma once

#include "catalog/Snapshot.h"
#include "classify/Findings.h"

#include <map>

namespace countersign::classify {

/// An object that a statement of the unit creates or alters, and that the snapshot therefore does not describe.
struct Made {
    enum class Kind { Table, TemporaryTable, View, Routine, Other };

    Kind kind = Kind::Other;
    /// Empty where the statement leaves it to the search path.
    std::string schema;
    std::string name;
    /// What reading or calling it runs, and what changing its rows runs.
    Findings onUse;
    Findings onChange;
    /// Its name in the snapshot, if it was renamed or moved.
    std::string formerName;
};

/// What the statements so far will have changed by the time that the next one runs.
struct Unit {
    catalog::SearchPath searchPath;
    /// False once the session's present search path would be of no use.
    bool canLearnSearchPath = true;
    /// An object that hid another of its name may be gone.
    bool namesMayHaveMoved = false;
    /// Objects may have been created that no statement names.
    bool anythingMayExist = false;
    std::multimap<std::string, Made, std::less<>> made;

    void forgetSearchPath()
    {
        searchPath.reset();
        canLearnSearchPath = false;
    }

    [[nodiscard]] std::vector<const Made*> madeAs(catalog::Name name) const
    {
        std::vector<const Made*> found;
        for (auto [entry, end] = made.equal_range(name.name); entry != end; ++entry) {
            const Made& object = entry->second;
            if (name.schema.empty() || object.schema.empty() || object.schema == name.schema) {
                found.push_back(&object);
            }
        }
        return found;
    }
};

} // namespace countersign::classify
