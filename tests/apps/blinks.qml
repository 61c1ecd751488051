// It draws a frame now and then, and waits for events in between.
import QtQuick 2.0
import QtQuick.Window 2.0

Window {
    visible: true
    width: 800
    height: 480
    color: "whitesmoke"

    Rectangle {
        id: lamp
        property bool isLit
        anchors.centerIn: parent
        width: 400
        height: 300
        radius: 16
        color: isLit ? "tomato" : "steelblue"

        Text { anchors.centerIn: parent; text: lamp.isLit ? "on" : "off"; font.pixelSize: 60 }
    }

    Timer { interval: 150; running: true; repeat: true; onTriggered: lamp.isLit = !lamp.isLit }
}
