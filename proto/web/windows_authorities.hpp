#pragma once

struct x509_store_ctx_st;

namespace ambit::web {

/// Takes the place of OpenSSL's check of a server's certificate, and also trusts the authorities
/// that Windows does. It is defined only on Windows.
int verify_with_windows(x509_store_ctx_st* check, void* unused);

}  // namespace ambit::web
