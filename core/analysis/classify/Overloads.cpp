#include "classify/Overloads.h"

#include "classify/TypesInPlay.h"

#include <algorithm>

namespace countersign::classify {

bool acceptsCount(const catalog::Function& function, std::size_t count)
{
    const std::size_t declared = function.argumentTypes.size();
    // A procedure's output arguments are passed too.
    const bool takesMore = function.isVariadic || function.kind == catalog::FunctionKind::Procedure;
    return count + function.defaultCount >= declared && (count <= declared || takesMore);
}

bool acceptsRow(const catalog::Function& function, const catalog::Snapshot& snapshot)
{
    const catalog::Type* type =
        function.argumentTypes.empty() ? nullptr : snapshot.type(function.argumentTypes.front());
    for (; type; type = snapshot.type(type->inner)) {
        const bool hasCast = std::ranges::any_of(snapshot.ownCasts(), [&](const catalog::Cast& cast) {
            return cast.target == type->oid && cast.context == catalog::CastContext::Implicit;
        });
        if (hasCast || type->kind == catalog::TypeKind::Composite || type->kind == catalog::TypeKind::Pseudo) {
            return true;
        }
    }
    return false;
}

std::optional<std::vector<catalog::Oid>> exactSignature(std::span<const Argument> arguments, bool isOperator)
{
    std::vector<catalog::Oid> signature;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        // A literal is first tried as the other operand's type, and otherwise leans towards text.
        const Argument& argument = isOperator && arguments[index].isUntyped ? arguments[1 - index] : arguments[index];
        signature.push_back(argument.isUntyped ? types::text : argument.type);
        if (signature.back() == 0) {
            return std::nullopt;
        }
    }
    return signature;
}

std::vector<catalog::Oid> typesToSupply(std::span<const catalog::Oid> parameters, std::span<const Argument> arguments)
{
    std::vector<catalog::Oid> wanted;
    for (std::size_t index = 0; index < std::min(parameters.size(), arguments.size()); ++index) {
        if (!arguments[index].mayBeUntyped && !catalog::isBuiltIn(parameters[index])) {
            wanted.push_back(parameters[index]);
        }
    }
    return wanted;
}

} // namespace countersign::classify
