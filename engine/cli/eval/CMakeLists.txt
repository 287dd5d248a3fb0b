injguard_add_command(eval cmd_eval.c judge.c listing.c replay.c report.c tally.c tools.c)
target_link_libraries(injguard-eval PRIVATE injguard_input)
