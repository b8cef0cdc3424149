#pragma once

#include "doctor/credentials/Login.h"

#include <map>
#include <optional>

namespace countersign::doctor {

struct UrlLogin {
    Login login;
    bool hasPassword = false;
};

/// None for a URL that is not PostgreSQL's. It takes what libpq refuses, such as a driver's own scheme and parameters.
/// A password that is not percent-encoded leaves several readings.
std::vector<UrlLogin> readingsOfUrl(std::string_view url);

/// Those after the first `?`, decoded.
std::map<std::string, std::string> parametersOf(std::string_view url);

} // namespace countersign::doctor
