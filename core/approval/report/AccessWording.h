#pragma once

#include "model/Access.h"
#include "report/Deed.h"
#include "report/Remarks.h"

#include <set>

/// The words for an access check that console and terminal share. All results have been through `visible`.
namespace countersign::report {

/// The cells of its matrix in which all the rows of a relation without a rule are open to somebody.
std::set<const model::MatrixCell*> wideOpenCells(const model::Access& access);

/// An unknown verdict is a risk where it is wide open, so that it does not look like the harmless ones. It is never
/// good.
Tone toneOf(const model::Access& access);
Tone toneOf(const model::Finding& finding);

/// What leaks and who is locked out, or else the most alarming thing that was seen. Empty where the rules hold.
Deeds accessDeeds(const model::Access& access);

/// A few words for the queue, such as `Leaks public.documents`. The text is empty where the rules hold.
Remark accessBrief(const model::Access& access);

/// The finding that a first screen has room for, unless the verdict's summary has said it. Advice counts only if it is
/// an error of security.
std::optional<Remark> worstFinding(const model::Access& access);

/// `Leak in public.documents (member, select)`, or `Security error in public.notes (rls_disabled)`
std::string findingTitle(const model::Finding& finding);

/// The findings that are advice, the gravest first, or those that are not.
std::vector<model::Finding> adviceAmong(const std::vector<model::Finding>& findings);
std::vector<model::Finding> faultsAndGapsAmong(const std::vector<model::Finding>& findings);

/// Who wrote an offered rule, and so how far to trust it, in a sentence.
std::string_view provenanceText(model::RuleSource source);

} // namespace countersign::report
