twinpipe_test(bench SOURCES bench_test.cpp LIBRARIES twinpipe::bench twinpipe::judge twinpipe::test_support)
