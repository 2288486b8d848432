// The extension module `omp_simt._compiler`.

#include "Compiler.h"

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

namespace nb = nanobind;
using namespace nb::literals;
using namespace mlir::omp_simt::python;

NB_MODULE(_compiler, m) {
  nb::set_leak_warnings(false);
  using WithoutGIL = nb::call_guard<nb::gil_scoped_release>;
  nb::class_<Module>(m, "Module")
      .def("print", print, "locations"_a, WithoutGIL())
      .def("run", runPipeline, "pipeline"_a, "keep_stages"_a, WithoutGIL())
      .def("translate", translate, "arch"_a, "to_ptx"_a, WithoutGIL())
      .def("operations", listOperations, WithoutGIL())
      .def("kernels", listKernels, WithoutGIL());
  nb::class_<Outcome>(m, "Outcome")
      .def_ro("failure", &Outcome::failure)
      .def_ro("messages", &Outcome::messages)
      .def_ro("text", &Outcome::text)
      .def_ro("module", &Outcome::module, nb::rv_policy::copy)
      .def_ro("stages", &Outcome::stages, nb::rv_policy::copy);
  m.def("parse", parse, "text"_a, "name"_a, WithoutGIL());
  m.def("architectures", listArchitectures);
  m.def("find_ptxas", findPtxas);
}
