#pragma once

#include <string_view>

/// The SQLSTATE codes that the gate sends or looks for, under PostgreSQL's names for them.
namespace countersign::wire::sqlstate {

constexpr std::string_view connectionFailure = "08006";
constexpr std::string_view transactionResolutionUnknown = "08007";
constexpr std::string_view protocolViolation = "08P01";
constexpr std::string_view featureNotSupported = "0A000";
constexpr std::string_view characterNotInRepertoire = "22021";
constexpr std::string_view invalidParameterValue = "22023";
constexpr std::string_view activeSqlTransaction = "25001";
constexpr std::string_view readOnlySqlTransaction = "25006";
constexpr std::string_view noActiveSqlTransaction = "25P01";
constexpr std::string_view inFailedSqlTransaction = "25P02";
constexpr std::string_view invalidSqlStatementName = "26000";
constexpr std::string_view invalidAuthorizationSpecification = "28000";
constexpr std::string_view invalidPassword = "28P01";
constexpr std::string_view invalidCatalogName = "3D000";
constexpr std::string_view serializationFailure = "40001";
constexpr std::string_view insufficientPrivilege = "42501";
constexpr std::string_view syntaxError = "42601";
constexpr std::string_view undefinedObject = "42704";
constexpr std::string_view undefinedFunction = "42883";
constexpr std::string_view duplicatePreparedStatement = "42P05";
constexpr std::string_view programLimitExceeded = "54000";
constexpr std::string_view objectNotInPrerequisiteState = "55000";
constexpr std::string_view queryCanceled = "57014";
constexpr std::string_view adminShutdown = "57P01";
constexpr std::string_view ioError = "58030";
constexpr std::string_view internalError = "XX000";

} // namespace countersign::wire::sqlstate
