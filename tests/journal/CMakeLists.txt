ambit_test(journal
    SOURCES cluster_test.cpp file_test.cpp fixtures_test.cpp heights_test.cpp journal_test.cpp
        keeping_test.cpp log_test.cpp recording_test.cpp
    LIBRARIES ambit::journal ambit::text)

ambit_program(journal_bench SOURCES journal_bench.cpp LIBRARIES ambit::journal)
ambit_program(write_tower_run SOURCES write_tower_run.cpp LIBRARIES ambit::journal ambit::text)
