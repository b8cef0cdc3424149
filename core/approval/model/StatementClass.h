#pragma once

namespace countersign::model {

/// Mildest first, so that the greater of two is the stricter.
enum class StatementClass { Read, Write, Schema, Access, Opaque, Destructive };

enum class Mode { ReadOnly, Strict, Write };

enum class Treatment { Pass, Hold, Refuse };

constexpr Treatment treatmentOf(StatementClass statementClass, Mode mode)
{
    if (statementClass == StatementClass::Read) {
        return Treatment::Pass;
    }
    if (mode == Mode::ReadOnly) {
        return Treatment::Refuse;
    }
    return mode == Mode::Write && statementClass == StatementClass::Write ? Treatment::Pass : Treatment::Hold;
}

} // namespace countersign::model
