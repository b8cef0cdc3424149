#pragma once

#include "access/draft/Source.h"

namespace countersign::access::draft {

std::vector<Persona> personasOf(Source& source);

} // namespace countersign::access::draft
