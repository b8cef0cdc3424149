#include "operate/PrintAccess.h"

#include "model/Json.h"

#include <ostream>

namespace countersign::operate {

void printAccess(const model::Access& access, Format format, std::ostream& out)
{
    if (format == Format::Json) {
        out << model::dumpJson(access, 2) << '\n';
    } else {
        out << report::renderAccess(access, standardOutputStyle());
    }
}

} // namespace countersign::operate
