/* Built as a static program. */
int main(void) {
    return 0;
}
