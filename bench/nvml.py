"""The share of the time in which the first NVIDIA GPU, Hopper or newer, does graphics work."""

import ctypes
import math
import time

GRAPHICS_BUSY = 1
METRICS_VERSION = 1
MAX_METRICS = 1024  # more than any version of the library has


class Metric(ctypes.Structure):
    _fields_ = [
        ("id", ctypes.c_uint),
        ("status", ctypes.c_int),
        ("value", ctypes.c_double),
        ("names", ctypes.c_char_p * 3),
    ]


class Metrics(ctypes.Structure):
    _fields_ = [
        ("version", ctypes.c_uint),
        ("count", ctypes.c_uint),
        ("samples", ctypes.c_void_p * 2),
        ("items", Metric * MAX_METRICS),
    ]


def graphics_busy(seconds: float) -> float:
    """Over the next `seconds`, which must exceed 0.1. Raises OSError if NVML cannot tell."""
    library = ctypes.CDLL("libnvidia-ml.so.1")

    def call(name: str, *arguments: object) -> None:
        if status := getattr(library, name)(*arguments):
            raise OSError(f"{name} failed with {status}")

    device = ctypes.c_void_p()
    samples = [ctypes.c_void_p(), ctypes.c_void_p()]
    call("nvmlInit_v2")
    call("nvmlDeviceGetHandleByIndex_v2", 0, ctypes.byref(device))
    for sample in samples:
        call("nvmlGpmSampleAlloc", ctypes.byref(sample))
    call("nvmlGpmSampleGet", device, samples[0])
    time.sleep(seconds)
    call("nvmlGpmSampleGet", device, samples[1])
    metrics = Metrics(METRICS_VERSION, 1, (ctypes.c_void_p * 2)(*samples))
    metrics.items[0].id = GRAPHICS_BUSY
    call("nvmlGpmMetricsGet", ctypes.byref(metrics))
    for sample in samples:
        call("nvmlGpmSampleFree", sample)
    if metrics.items[0].status or math.isnan(metrics.items[0].value):
        raise OSError(f"NVML gave no graphics-busy figure, with status {metrics.items[0].status}")
    return float(metrics.items[0].value) / 100
