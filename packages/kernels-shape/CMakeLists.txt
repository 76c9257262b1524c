cmake_minimum_required(VERSION 3.20)
project(kernels LANGUAGES CXX)
include("${WARPDOCK_KIT}/cmake/Warpdock.cmake")
warpdock_add_kernels()
