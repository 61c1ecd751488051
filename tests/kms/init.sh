#!/busybox sh
# The guest's first process: loads drivers, enters the host's files, and runs the command.
/busybox mkdir -p /bin /host
/busybox --install -s /bin
for module in /modules/*; do
    insmod "$module"
done
share() {
    mount -t 9p -o "trans=virtio,version=9p2000.L,msize=512000,$1" "$2" "$3"
}
share ro,cache=loose host /host
mount -t proc proc /host/proc
mount -t sysfs sysfs /host/sys
mount -t devtmpfs devtmpfs /host/dev
mount -t tmpfs tmpfs /host/run
mkdir -p /host/run/scratch /host/run/udev/data
share rw scratch /host/run/scratch

# There is no udevd to tell libinput what the devices are.
for device in /host/sys/class/input/event*; do
    case $(cat "$device/device/name") in
    *Keyboard*) kind=KEYBOARD ;;
    *Tablet*) kind=MOUSE ;;
    *) continue ;;
    esac
    printf 'I:1\nE:ID_INPUT=1\nE:ID_INPUT_%s=1\n' $kind >"/host/run/udev/data/c$(cat "$device/dev")"
done

# The host's /tmp is read-only here.
export VHUD_SOCKET_DIR=/run
PATH=/usr/bin:/bin chroot /host /bin/sh -c 'cd /run/scratch && . ./command'
poweroff -f
