/** Makes one call, and writes what it came to in the form that the judge reads as a value. */
final class JudgeCall {
    private static final int DEEPEST = 100;
    private static final int LONGEST = 32 << 20;
    private static final java.lang.StringBuilder RESULT = new java.lang.StringBuilder();

    static boolean hasBegun;
    static Object value;

    private JudgeCall() {}

    static void make(Class<?> calls, String number) {
        try {
            try {
                calls.getDeclaredMethod("call".concat(number)).invoke(null);
                RESULT.append("returned ");
                encode(value, 0);
            } catch (java.lang.reflect.InvocationTargetException wrapper) {
                Throwable error = wrapper.getCause();
                if (!hasBegun || error instanceof VirtualMachineError || error instanceof LinkageError) {
                    throw error;
                }
                show(error);
                RESULT.append("raised");
                for (Class<?> kind = error.getClass(); kind != null; kind = kind.getSuperclass()) {
                    RESULT.append(' ').append(kind.getSimpleName());
                }
            }
            try (java.io.OutputStream file = new java.io.FileOutputStream(".judge-result")) {
                file.write(RESULT.toString().getBytes("UTF-8"));
            }
        } catch (Throwable error) {
            show(error);
            System.exit(1);
        }
        System.out.flush();
        System.exit(0);
    }

    /** Prints a stack trace without the frames of the driver. */
    private static void show(Throwable error) {
        StackTraceElement[] frames = error.getStackTrace();
        int own = 0;
        while (own < frames.length && !frames[own].getClassName().contains("JudgeCall")) {
            own++;
        }
        error.setStackTrace(java.util.Arrays.copyOf(frames, own));
        System.err.print("Exception in thread \"main\" ");
        error.printStackTrace();
    }

    private static void encode(Object item, int depth) {
        if (RESULT.length() > LONGEST) {
            throw new IllegalStateException("the value has no end");
        } else if (depth > DEEPEST) {
            RESULT.append("object(\"...\")");
        } else if (item instanceof Float && Float.isFinite((Float) item)) {
            RESULT.append(item).append('f');
        } else if (item == null || item instanceof Boolean || isPlainNumber(item)) {
            RESULT.append(item);
        } else if (item instanceof Character) {
            quote(item.toString(), '\'');
        } else if (item instanceof CharSequence) {
            quote(item.toString(), '"');
        } else if (item instanceof java.util.Optional) {
            encode(((java.util.Optional<?>) item).orElse(null), depth + 1);
        } else if (item instanceof java.util.Map) {
            encodeAll("dict", ((java.util.Map<?, ?>) item).entrySet(), depth);
        } else if (item instanceof java.util.Map.Entry) {
            java.util.Map.Entry<?, ?> entry = (java.util.Map.Entry<?, ?>) item;
            encodeAll("tuple", java.util.Arrays.asList(entry.getKey(), entry.getValue()), depth);
        } else if (item instanceof java.lang.Iterable) {
            encodeAll(item instanceof java.util.Set ? "set" : "list", (java.lang.Iterable<?>) item, depth);
        } else if (item.getClass().isArray()) {
            Object[] items = new Object[java.lang.reflect.Array.getLength(item)];
            for (int index = 0; index < items.length; index++) {
                items[index] = java.lang.reflect.Array.get(item, index);
            }
            encodeAll("list", java.util.Arrays.asList(items), depth);
        } else {
            RESULT.append("object(");
            quote(item.toString(), '"');
            RESULT.append(')');
        }
    }

    private static boolean isPlainNumber(Object item) {
        return item instanceof java.lang.Number && item.getClass().getName().startsWith("java.");
    }

    private static void encodeAll(String kind, java.lang.Iterable<?> items, int depth) {
        RESULT.append(kind).append("([");
        for (Object item : items) {
            encode(item, depth + 1);
            RESULT.append(',');
        }
        RESULT.append("])");
    }

    private static void quote(String text, char mark) {
        RESULT.append(mark);
        for (char letter : text.toCharArray()) {
            if (letter == mark || letter == '\\') {
                RESULT.append('\\');
            }
            RESULT.append(letter);
        }
        RESULT.append(mark);
    }
}
