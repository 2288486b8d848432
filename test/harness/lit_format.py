"""The lit format: shell tests whose executions are recorded for the GPU bundle."""

import os
import shutil
from pathlib import Path

import lit.formats
import lit.Test
import lit.TestRunner

RUN = "%run-"
# Holds the test's name, and says that its jobs are complete.
STAMP = "test-name"


def newest_input(test):
    """When the test, its inputs, the harness or anything built last changed."""
    source = Path(test.getSourcePath())
    build = Path(test.config.environment["OMP_SIMT_TEST_BUILD"])
    files = [source, *source.parent.glob("Inputs/**/*"), *Path(__file__).parent.glob("*.py")]
    for pattern in ("bin/*", "lib/lib*", "test/bin/*"):
        files += build.glob(pattern)
    return max(file.stat().st_mtime for file in files)


class RecordingTest(lit.formats.ShTest):
    """With `record_only`, builds the jobs that are out of date, and runs none."""

    def __init__(self, record_only):
        super().__init__(execute_external=True)
        self.record_only = record_only

    def execute(self, test, lit_config):
        directory, base = lit.TestRunner.getTempPaths(test)
        jobs = Path(base + ".tmp.jobs")
        stamp = jobs / STAMP
        if self.record_only and stamp.exists() and stamp.stat().st_mtime > newest_input(test):
            return lit.Test.Result(lit.Test.PASS)
        shutil.rmtree(jobs, ignore_errors=True)
        if self.record_only:
            result = self.record(test, lit_config, directory, base)
        else:
            result = super().execute(test, lit_config)
        if result.code == lit.Test.PASS and jobs.exists():
            stamp.write_text(os.path.join(*test.path_in_suite))
        return result

    def record(self, test, lit_config, directory, base):
        """Runs the script as far as its last recorded execution."""
        script = lit.TestRunner.parseIntegratedTestScript(test)
        if isinstance(script, lit.Test.Result):
            return script

        def is_recorded(directive):
            command = getattr(directive, "command", "")
            return RUN in command and "--simulator-only" not in command

        while script and not is_recorded(script[-1]):
            script.pop()
        if not script or test.isExpectedToFail():
            return lit.Test.Result(lit.Test.UNSUPPORTED, "nothing to record")
        script = [d for d in script if is_recorded(d) or RUN not in getattr(d, "command", "")]
        script = lit.TestRunner.applySubstitutions(
            script,
            lit.TestRunner.getDefaultSubstitutions(test, directory, base),
            dict.fromkeys(test.config.available_features, True),
        )
        # Executions print nothing now, so there is nothing for FileCheck to find.
        preamble = ["export OMP_SIMT_TEST_RECORD_ONLY=1", "FileCheck() { cat >/dev/null; }"]
        return lit.TestRunner._runShTest(test, lit_config, True, preamble + script, base)
