// Clipped, layered and animated items, so that the scene graph makes many draws.
import QtQuick 2.0
import QtQuick.Window 2.0

Window {
    visible: true
    width: 800
    height: 600
    title: "tiles"
    color: "whitesmoke"

    Grid {
        anchors.centerIn: parent
        columns: 3
        spacing: 40

        Repeater {
            model: 9

            Rectangle {
                width: 120
                height: 120
                radius: 12
                clip: true
                layer.enabled: index == 4
                color: Qt.hsva(index / 9, 0.6, 0.9, 1)

                Text { anchors.centerIn: parent; text: "tile " + index }
                RotationAnimation on rotation { to: 360; duration: 5000; loops: Animation.Infinite }
            }
        }
    }
}
