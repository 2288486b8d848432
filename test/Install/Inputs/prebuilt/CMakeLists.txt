# Stands in for the project when a wheel is built, and installs from the build
# directory BUILT, so that nothing is compiled again.
cmake_minimum_required(VERSION 3.25)
project(Prebuilt NONE)
install(SCRIPT ${BUILT}/cmake_install.cmake ALL_COMPONENTS)
