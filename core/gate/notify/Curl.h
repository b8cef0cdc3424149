#pragma once

#include <curl/curl.h>

#include <memory>

/// Only this module's sources include this header.
namespace countersign::notify {

using CurlHandle = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;
using CurlList = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

} // namespace countersign::notify
