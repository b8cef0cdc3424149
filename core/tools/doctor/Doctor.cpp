#include "doctor/Doctor.h"

#include "control/Separation.h"
#include "doctor/Keys.h"
#include "doctor/Reach.h"
#include "doctor/Targets.h"
#include "doctor/credentials/Credentials.h"

namespace countersign::doctor {

Report examine(const std::variant<Subject, Doubt>& gate, const Surroundings& surroundings)
{
    if (const auto* doubt = std::get_if<Doubt>(&gate)) {
        const Section unknown{{{Status::Unknown, "the gate", "There is no gate or configuration to go by.",
                                "Start the gate, or name it with --socket or --config."}}};
        return {doubt->reason, unknown, unknown, unknown, unknown, unknown};
    }
    const auto& subject = std::get<Subject>(gate);
    const control::Separation separation = control::examineSeparation(subject.installation);
    const FolderSearch search = searchFolders(surroundings.folders);
    return {subject.source,
            findCredentials(subject, separation.isElsewhere, surroundings, search),
            examineReach(subject.installation, separation, ownGroups()),
            examineKeys(subject.approvers, surroundings, search),
            examineRoles(subject),
            examineTwins(subject)};
}

} // namespace countersign::doctor
