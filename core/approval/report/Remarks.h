#pragma once

#include "model/Outcome.h"
#include "model/Request.h"
#include "report/Tone.h"

/// The lines of a review that console and terminal both draw. All text has been through `visible`.
namespace countersign::report {

struct Remark {
    /// A word or two for the margin.
    std::string label;
    std::string text;
    Tone tone = Tone::Plain;
};

/// What nobody should approve without having read, worst first. There are few enough for the first screen.
std::vector<Remark> alerts(const model::Request& request);

/// Passes over tables, cautions and locks, and whatever of those is unknown. Empty if there are none.
std::vector<Remark> costRemarks(const model::Request& request);

/// Why the diff of a finished rehearsal, or its being empty, may not be all that the real run does.
std::optional<std::string> schemaCaveat(const model::Request& request);

struct ChangedObject {
    /// `drop`, `alter` or `create`
    std::string action;
    std::string kind;
    std::string name;
    /// `taken along; loses 1,204 rows and 96 kB`, or empty.
    std::string consequence;
    Tone tone = Tone::Plain;
};

/// Drops first. Without a rehearsal, only the tables that the catalog shows to be dropped or emptied.
std::vector<ChangedObject> changedObjects(const model::Impact& impact);

/// `public.notes: 22 deleted, 20 predicted`, for each relation and action that the run or the review has.
std::vector<std::string> realAndPredicted(const model::Outcome& outcome, const model::Impact& predicted);

} // namespace countersign::report
