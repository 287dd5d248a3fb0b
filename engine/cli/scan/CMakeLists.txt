pkg_check_modules(LibArchive REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(Zlib REQUIRED IMPORTED_TARGET zlib)

# Reads compressed files and archives, and cuts them into records.
add_library(injguard_input STATIC gunzip.c input.c split.c)
target_link_libraries(injguard_input PUBLIC injguard_cli PRIVATE PkgConfig::LibArchive PkgConfig::Zlib)

# The HTML report's parts become the strings page_markup, page_style and page_script.
set(page "")
foreach(part markup.html style.css script.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${part})
  get_filename_component(name ${part} NAME_WE)
  file(READ page/${part} bytes HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
  string(APPEND page "const char page_${name}[] = {${bytes}0};\n")
endforeach()
file(GENERATE OUTPUT page.c CONTENT "${page}")

injguard_add_command(scan
  baseline.c cmd_scan.c examine.c ledger.c line_index.c outcome.c paths.c pool.c progress.c
  report_csv.c report_html.c report_jsonl.c report_sarif.c report_text.c run.c source.c
  ${CMAKE_CURRENT_BINARY_DIR}/page.c)
target_link_libraries(injguard-scan PRIVATE injguard_input Threads::Threads)
