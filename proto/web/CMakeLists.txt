ambit_library(web
    SOURCES exchange.cpp requests.cpp stream.cpp tls.cpp windows_authorities.cpp
    PUBLIC ambit::url
    PRIVATE Boost::headers nlohmann_json::nlohmann_json OpenSSL::SSL Threads::Threads
        "$<$<PLATFORM_ID:Windows>:crypt32;mswsock;ws2_32>")
ambit_optimise_lightly(exchange.cpp requests.cpp stream.cpp tls.cpp)
