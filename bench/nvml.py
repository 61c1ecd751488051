"""The clock of the first NVIDIA GPU, and on Hopper or newer its share of time in graphics work."""

import ctypes
import math
import time

GRAPHICS_BUSY = 1
GRAPHICS_CLOCK = 0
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


def call(name: str, *arguments: object) -> None:
    if status := getattr(ctypes.CDLL("libnvidia-ml.so.1"), name)(*arguments):
        raise OSError(f"{name} failed with {status}")


def open_device() -> ctypes.c_void_p:
    device = ctypes.c_void_p()
    call("nvmlInit_v2")
    call("nvmlDeviceGetHandleByIndex_v2", 0, ctypes.byref(device))
    return device


def graphics_clock_mhz() -> int:
    mhz = ctypes.c_uint()
    call("nvmlDeviceGetClockInfo", open_device(), GRAPHICS_CLOCK, ctypes.byref(mhz))
    return mhz.value


def graphics_busy(seconds: float) -> float:
    """Over the next `seconds`, which must exceed 0.1. Raises OSError if NVML cannot tell."""
    device = open_device()
    samples = [ctypes.c_void_p(), ctypes.c_void_p()]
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
