import contextlib
import os
import sys


@contextlib.contextmanager
def measured(report):
    """Writes the coverage of the block to `report`, if one is named."""
    if not report:
        yield
        return
    try:
        import coverage
    except ImportError:
        sys.exit("Coverage needs coverage.py. Install it in the project's environment.")
    measure = coverage.Coverage(data_file=None)
    if not measure.get_option("run:source") and not measure.get_option("run:include"):
        measure.set_option("run:source", [os.getcwd()])
    measure.start()
    try:
        yield
    finally:
        measure.stop()
        with contextlib.suppress(coverage.CoverageException):
            measure.xml_report(outfile=report, ignore_errors=True)
