#pragma once

namespace countersign::report {

enum class Tone { Plain, Strong, Good, Doubt, Risk };

} // namespace countersign::report
